/** Appends an item to the list for `key`, and creates that list if needed. */
export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** Computes the result for each key once. A full cache is emptied, so that a long-running server does not grow. */
export function cachedByText<T>(compute: (key: string) => T, maxSize = 100_000): (key: string) => T {
  const cache = new Map<string, T>();
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined) return known;
    if (cache.size >= maxSize) cache.clear();
    const result = compute(key);
    cache.set(key, result);
    return result;
  };
}

/** Like `Map.groupBy`, which Node 20 lacks. The groups come in the order of their first members. */
export function groupBy<T>(items: T[], keyOf: (item: T) => string): Map<string, [T, ...T[]]> {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** Keeps the last item with each key, at the position of the first. */
export const uniqueBy = <T>(items: T[], keyOf: (item: T) => unknown): T[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];
