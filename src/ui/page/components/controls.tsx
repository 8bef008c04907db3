// The buttons, inputs and keyboard helpers that several views use.
import type { ComponentChildren, ComponentProps } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { withCommas } from "../../../system/format.ts";
import { replaceRoute } from "../route.ts";
import { useRememberedCount } from "../scroll-restoration.ts";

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

/** A `ref` callback that scrolls an element into view when it appears. */
export const reveal = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: "nearest" });

/** A key handler that calls `save` on Ctrl-S and Ctrl-Enter. */
export const onSaveKey =
  (save: () => unknown) =>
  (event: KeyboardEvent): void => {
    if (!(event.ctrlKey || event.metaKey) || !["s", "Enter"].includes(event.key)) return;
    event.preventDefault();
    save();
  };

/** A row without an address cannot be opened or focused. */
const ARROW_STOPS = "[type=search], a.row[href], button.more";

/** A key handler that moves the focus through the search box and the rows inside an element, and shows more of them. */
export function moveFocusWithArrows(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const [list, from] = [event.currentTarget as Element, event.target as HTMLElement];
  if (!step || !from.matches(ARROW_STOPS)) return;
  event.preventDefault();
  function findNext(): HTMLElement | undefined {
    const stops = [...list.querySelectorAll<HTMLElement>(ARROW_STOPS)];
    return stops[stops.indexOf(from) + (step ?? 0)];
  }
  const next = findNext();
  if (!next?.matches(".more")) {
    next?.focus();
    return;
  }
  // The new rows may have to come from the server.
  const observer = new MutationObserver(() => {
    const row = findNext();
    if (row?.matches(".row")) row.focus();
  });
  observer.observe(list, { childList: true, subtree: true });
  from.addEventListener("blur", () => observer.disconnect(), { once: true });
  next.click();
}

interface PagedProps<T> {
  items: T[];
  size: number;
  /** The position of an item that must be among those shown. */
  include?: number;
  children: (shown: T[]) => ComponentChildren;
}

/** To reach an item that is more than this many pages down, the pages before it are left out. */
const MAX_PAGES_BEFORE = 5;

/** A list is known by its first item. If that is an element, Preact's own fields in it may form a cycle. */
const identify = (item: unknown): string =>
  JSON.stringify(item, (key, value) => (key.startsWith("_") ? undefined : value))?.slice(0, 200) ?? "";

/** Shows the first items and a button for more, so that a long list renders as fast as a short one. */
export function Paged<T>({ items, size, include = -1, children }: PagedProps<T>) {
  const key = useMemo(() => identify(items[0]), [items[0]]);
  const [length, setLength] = useRememberedCount(key, size);
  const range = useRef({ start: 0, end: 0 }).current;
  if (range.start >= items.length) Object.assign(range, { start: 0, end: 0 });
  if (include >= 0 && (include < range.start || include >= Math.max(range.end, range.start + length))) {
    const isNear = include < MAX_PAGES_BEFORE * size;
    Object.assign(range, { start: isNear ? 0 : include - size, end: include + size });
  }
  const [start, end] = [range.start, Math.max(range.end, range.start + length)];
  function showEarlier(): void {
    range.start = Math.max(0, start - 2 * (end - start));
    setLength(end - range.start);
  }
  return (
    <>
      {start > 0 && (
        <Button class="more" onClick={showEarlier}>
          Show earlier ({withCommas(start)} left)
        </Button>
      )}
      {children(items.slice(start, end))}
      {items.length > end && (
        <Button class="more" onClick={() => setLength((end - start) * 3)}>
          Show more ({withCommas(items.length - end)} left)
        </Button>
      )}
    </>
  );
}
