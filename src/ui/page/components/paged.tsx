import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { withCommas } from "../../../system/words.ts";

interface Props<T> {
  items: T[];
  size: number;
  children: (shown: T[]) => ComponentChildren;
}

/** The first of many items, and more on request, so that a long list is drawn as fast as a short one. */
export function Paged<T>({ items, size, children }: Props<T>) {
  const [limit, setLimit] = useState(size);
  return (
    <>
      {children(items.slice(0, limit))}
      {items.length > limit && (
        <button type="button" class="more" onClick={() => setLimit(limit * 3)}>
          Show more ({withCommas(items.length - limit)} left)
        </button>
      )}
    </>
  );
}
