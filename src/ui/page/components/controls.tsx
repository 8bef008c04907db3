// The buttons, inputs and keyboard helpers that several views use.
import type { ComponentProps } from "preact";
import { replaceRoute } from "../route.ts";

export const Button = (props: ComponentProps<"button">) => <button type="button" {...props} />;

interface ChoiceProps {
  label: string;
  value?: string;
  /** Each value, and its words. */
  options: Record<string, string>;
  onChange: (value: string) => void;
}

export const Select = ({ label, value = "", options, onChange }: ChoiceProps) => (
  <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
    {Object.entries(options).map(([option, words]) => (
      <option value={option}>{words}</option>
    ))}
  </select>
);

/** Widens a view to all that it could show. */
export const AllSwitch = ({ label, on }: { label: string; on: boolean }) => (
  <label class="switch">
    <input type="checkbox" checked={on} onChange={() => replaceRoute({ all: on ? "" : "1" })} /> {label}
  </label>
);

/** A `ref` that gives an element the focus when it appears. */
export const focus = (element: HTMLElement | null): void => element?.focus();

/** A key handler with which the up and down arrows move through the search box and the rows inside an element. */
export function moveFocusWithArrows(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>("[type=search], a.row")];
  const at = stops.indexOf(event.target as HTMLElement);
  if (!step || at < 0) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
