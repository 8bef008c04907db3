// Formats the plans of relink, sweep and purge.
import type { Deleted, Left } from "../index.ts";
import { count } from "../system/words.ts";
import { formatSize, limited, list, type Short, table } from "../terminal/layout.ts";

export const totalSize = (items: Deleted[]): string => formatSize(items.reduce((sum, { bytes }) => sum + bytes, 0));

export function deletedList(items: Deleted[], short: Short): string {
  const rows = items.map(({ kind, path, bytes }) => [kind, formatSize(bytes), short(path)]);
  return limited(rows, (shown) => table(shown, { indent: "  ", right: [1] }));
}

export function leftList(left: Left[], short: Short): string {
  const items = left.map(({ path, reason }) => `${short(path)}: ${short(reason)}`);
  return limited(items, (shown) => list("Left unchanged:", shown));
}

/** Formats counts as "2 notes, 1 session and 3 prompts", leaving out those that are zero. */
export const counts = (...parts: Parameters<typeof count>[]): string =>
  parts
    .flatMap((part) => (part[0] > 0 ? count(...part) : []))
    .join(", ")
    .replace(/, (?!.*, )/, " and ");
