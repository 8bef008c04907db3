import { useEffect, useState } from "preact/hooks";

/** Creates a value that any code can set. The components that `use` it then render again. */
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
