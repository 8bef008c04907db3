import type { Hunk } from "../../changes/store.ts";
import { appendLines, detectLineEnd, splitLines, withLineEnd } from "../../markdown/lines.ts";
import { type IndexBlock, isBlank, isListItem, joinBlocks, parseBlocks } from "./entries.ts";

const isHeading = ({ text, ignored }: IndexBlock): boolean => !ignored && /^#{1,6}\s/.test(text);

/** Inserts `lines` before the block at `at`, with a blank line after them if a paragraph follows. */
function insertAt(blocks: IndexBlock[], at: number, lines: string): string {
  const eol = detectLineEnd(joinBlocks(blocks));
  const [head, next] = [joinBlocks(blocks.slice(0, at)), blocks[at]];
  const gap = next && !isBlank(next) && !(isListItem(next.text) && /^\S/.test(next.text)) ? eol : "";
  const top = /[\r\n]/.test(head) || head.trim() ? appendLines(head, lines) : head + withLineEnd(lines, eol);
  return top + gap + joinBlocks(blocks.slice(at));
}

/** Inserts after any front matter and title. That part of the index always loads, however long the rest is. */
export function insertAtTop(file: string, text: string, lines: string): string {
  const blocks = parseBlocks(file, text);
  const skip = (from: number, test: (block: IndexBlock) => boolean): number => {
    const at = blocks.findIndex((block, i) => i >= from && !test(block));
    return at < 0 ? blocks.length : at;
  };
  let at = blocks[0]?.text === "\uFEFF" ? 1 : 0;
  if (blocks[at]?.ignored && blocks[at]?.text.startsWith("---"))
    at = skip(at + 1, ({ text }) => !text.includes("---")) + 1;
  const first = skip(at, isBlank);
  if (blocks[first]?.text.startsWith("# ")) at = skip(first + 1, isBlank);
  return insertAt(blocks, at, lines);
}

/** Inserts at the end of the section named after the note's type, or else at the end of the index. */
export function insertEntry(file: string, blocks: IndexBlock[], entry: string, type?: string | null): string {
  const named = new RegExp(`^##+\\s+${type}s?\\s*$`, "i");
  const section = type ? blocks.findIndex((block) => isHeading(block) && named.test(block.text)) : -1;
  const next = section < 0 ? -1 : blocks.findIndex((block, i) => i > section && isHeading(block));
  const at = blocks.findLastIndex((block, i) => (next < 0 || i < next) && !isBlank(block)) + 1;
  const last = blocks[at - 1];
  const gap = last && !last.isEntry && !isListItem(last.text) ? "\n" : "";
  const added = insertAt(blocks, last ? at : blocks.length, gap + entry);
  // An unclosed code block or comment would hide the entry.
  const entries = (list: IndexBlock[]): number => list.filter(({ isEntry }) => isEntry).length;
  return last?.ignored && entries(parseBlocks(file, added)) === entries(blocks)
    ? insertAtTop(file, joinBlocks(blocks), entry)
    : added;
}

/** Reinserts entries below the line that preceded them, or under their heading. Returns undefined if both are gone. */
export function reinsertEntries(
  file: string,
  text: string,
  entries: string,
  { above, heading }: Hunk,
): string | undefined {
  const blocks = parseBlocks(file, text);
  const trim = (line = ""): string => line.replace("\uFEFF", "").trim();
  const start = heading ? blocks.findIndex((block) => isHeading(block) && trim(block.text) === trim(heading)) : -1;
  const next = blocks.findIndex((block, i) => i > start && isHeading(block));
  // The first release did not record headings in the history, and a heading may have been renamed.
  const hasSection = start >= 0 || heading === "";
  const section = hasSection ? blocks.slice(Math.max(start, 0), next < 0 ? undefined : next) : blocks;
  const anchor = section.find((block) => trim(above) && trim(splitLines(block.text).at(-1)) === trim(above));
  if (!anchor && !hasSection) return undefined;
  const first = trim(above) ? undefined : section.find(({ isEntry }) => isEntry);
  const last = anchor ?? section.findLast(({ isEntry }) => isEntry) ?? section.findLast((block) => !isBlank(block));
  let at = first ? blocks.indexOf(first) : last ? blocks.indexOf(last) + 1 : 0;
  if (!anchor && !first && !last?.isEntry && isBlank(blocks[at])) at++;
  // Nothing may come between the rows of a table.
  const isInTable = blocks[at]?.isEntry || blocks[at]?.text.startsWith("|");
  return isInTable && at > 0
    ? appendLines(joinBlocks(blocks.slice(0, at)), entries) + joinBlocks(blocks.slice(at))
    : insertAt(blocks, at, entries);
}
