// The buttons, inputs and keyboard helpers that several views use.
import type { ComponentChildren, ComponentProps } from "preact";
import { useState } from "preact/hooks";
import { withCommas } from "../../../system/format.ts";
import { replaceRoute } from "../route.ts";

export const Button = (props: ComponentProps<"button">) => <button type="button" {...props} />;

interface SelectProps {
  label: string;
  value?: string;
  /** Maps each value to its label. */
  options: Record<string, string>;
  onChange: (value: string) => void;
}

export const Select = ({ label, value = "", options, onChange }: SelectProps) => (
  <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
    {Object.entries(options).map(([option, text]) => (
      <option value={option}>{text}</option>
    ))}
  </select>
);

/** A checkbox for the `all` parameter of the page's URL. */
export const AllSwitch = ({ label, on }: { label: string; on: boolean }) => (
  <label class="switch">
    <input type="checkbox" checked={on} onChange={() => replaceRoute({ all: on ? "" : "1" })} /> {label}
  </label>
);

/** A `ref` callback that focuses an element when it appears. */
export const focus = (element: HTMLElement | null): void => element?.focus();

/** A key handler that moves the focus through the search box and the rows inside an element. */
export function moveFocusWithArrows(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>("[type=search], a.row")];
  const at = stops.indexOf(event.target as HTMLElement);
  if (!step || at < 0) return;
  event.preventDefault();
  stops[at + step]?.focus();
}

interface PagedProps<T> {
  items: T[];
  size: number;
  children: (shown: T[]) => ComponentChildren;
}

/** Shows the first items and a button for more, so that a long list renders as fast as a short one. */
export function Paged<T>({ items, size, children }: PagedProps<T>) {
  const [limit, setLimit] = useState(size);
  return (
    <>
      {children(items.slice(0, limit))}
      {items.length > limit && (
        <Button class="more" onClick={() => setLimit(limit * 3)}>
          Show more ({withCommas(items.length - limit)} left)
        </Button>
      )}
    </>
  );
}
