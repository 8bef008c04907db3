import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { withCommas } from "../../../system/format.ts";
import { Button } from "./controls.tsx";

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
        <Button class="more" onClick={() => setLimit(limit * 3)}>
          Show more ({withCommas(items.length - limit)} left)
        </Button>
      )}
    </>
  );
}
