import { useEffect, useState } from "preact/hooks";

/** A value that any code may set, and that redraws the components that `use` it. */
export function createSharedState<T>(value: T) {
  const listeners = new Set<(value: T) => void>();
  return {
    get: (): T => value,
    set(next: T): void {
      value = next;
      for (const listener of listeners) listener(next);
    },
    use(): T {
      const [, redraw] = useState(value);
      useEffect(() => {
        listeners.add(redraw);
        redraw(value);
        return () => void listeners.delete(redraw);
      }, []);
      return value;
    },
  };
}
