// How relink, sweep and purge word their plans.
import type { Deleted, Left } from "../index.ts";
import { count } from "../system/words.ts";
import { lines, table } from "./layout.ts";
import { size } from "./recall-options.ts";

const MAX_ROWS = 20;

function listed(rows: string[][], right?: number[]): string {
  const more = rows.length - MAX_ROWS;
  return lines(
    table(rows.slice(0, MAX_ROWS), { indent: "  ", right }),
    more > 0 && `  and ${more} more (--json lists all)`,
  );
}

export const totalSize = (items: Deleted[]): string => size(items.reduce((sum, { bytes }) => sum + bytes, 0));

export const deletedList = (items: Deleted[], short: (text: string) => string): string =>
  listed(
    items.map(({ kind, path, bytes }) => [kind, size(bytes), short(path)]),
    [1],
  );

export const leftList = (left: Left[], short: (text: string) => string): string | false =>
  left.length > 0 &&
  lines("Left as it is:", listed(left.map(({ path, reason }) => [`${short(path)}: ${short(reason)}`])));

/** "2 notes, 1 session and 3 prompts", without what there is none of. */
export const counts = (...parts: Parameters<typeof count>[]): string =>
  parts
    .flatMap((part) => (part[0] > 0 ? count(...part) : []))
    .join(", ")
    .replace(/, (?!.*, )/, " and ");
