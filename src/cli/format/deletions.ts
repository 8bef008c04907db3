// Formats the plans of relink, sweep and purge.
import type { Deleted, Left } from "../../index.ts";
import { count } from "../../system/format.ts";
import { formatSize, list, type ShortenPaths, table, truncateList } from "../../terminal/layout.ts";

export const formatTotalSize = (items: Deleted[]): string =>
  formatSize(items.reduce((sum, { bytes }) => sum + bytes, 0));

export function formatDeleted(items: Deleted[], short: ShortenPaths): string {
  const rows = items.map(({ kind, path, bytes }) => [kind, formatSize(bytes), short(path)]);
  return truncateList(rows, (shown) => table(shown, { indent: "  ", right: [1] }));
}

export function formatKept(left: Left[], short: ShortenPaths): string {
  const items = left.map(({ path, reason }) => `${short(path)}: ${short(reason)}`);
  return truncateList(items, (shown) => list("Left unchanged:", shown));
}

/** Formats counts as "2 notes, 1 session and 3 prompts", leaving out those that are zero. */
export const formatCounts = (...parts: Parameters<typeof count>[]): string =>
  parts
    .flatMap((part) => (part[0] > 0 ? count(...part) : []))
    .join(", ")
    .replace(/, (?!.*, )/, " and ");
