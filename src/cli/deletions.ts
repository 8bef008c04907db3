// How relink, sweep and purge word their plans.
import type { Deleted, Left } from "../index.ts";
import { count } from "../system/words.ts";
import { limited, lines, type Short, table } from "../terminal/layout.ts";
import { size } from "./recall-options.ts";

const listed = (rows: string[][], right?: number[]): string =>
  limited(rows, (shown) => table(shown, { indent: "  ", right }));

export const totalSize = (items: Deleted[]): string => size(items.reduce((sum, { bytes }) => sum + bytes, 0));

export const deletedList = (items: Deleted[], short: Short): string =>
  listed(
    items.map(({ kind, path, bytes }) => [kind, size(bytes), short(path)]),
    [1],
  );

export const leftList = (left: Left[], short: Short): string | false =>
  left.length > 0 &&
  lines("Left as it is:", listed(left.map(({ path, reason }) => [`${short(path)}: ${short(reason)}`])));

/** "2 notes, 1 session and 3 prompts", without what there is none of. */
export const counts = (...parts: Parameters<typeof count>[]): string =>
  parts
    .flatMap((part) => (part[0] > 0 ? count(...part) : []))
    .join(", ")
    .replace(/, (?!.*, )/, " and ");
