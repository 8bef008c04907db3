// Takes an erased note's words out of an index. This goes further than `forget`, which keeps the words around a link.
import { splitLines } from "../../markdown/lines.ts";
import type { Definitions } from "../../markdown/links.ts";
import { type Block, headsEntry, isItemOrRow, leadsLine, parseBlocks } from "./entries.ts";

const ERASED = "[erased]";

/** Whether a block is the entry of an erased note: it is headed by one, or is an item that names no other file. */
function isAbout({ text, links, targets, isEntry, inert }: Block, erased: Set<string>): boolean {
  const [first, second] = links;
  if (!first) return false;
  const files = isEntry ? targets : links.map(({ file }) => file);
  if (files.every((file) => erased.has(file))) return isEntry || inert || isItemOrRow(text) || leadsLine(text, first);
  // With no words between two links, the line is a list of notes and not the first one's description.
  const hasDescription = /[\p{L}\p{N}]/u.test(text.slice(first.end, second?.start));
  return isEntry && erased.has(first.file) && headsEntry(text, first) && hasDescription;
}

/** A block that stays loses its lines about an erased note, and the labels of its links to one. */
function withoutWords({ text, links }: Block, erased: Set<string>): string {
  let end = 0;
  const lines = splitLines(text).map((line, i) => {
    const start = end;
    end += line.length;
    const own = links.filter((link) => link.start >= start && link.start < end);
    const going = own.filter(({ file }) => erased.has(file));
    if (i > 0 && own.length > 0 && going.length === own.length && isItemOrRow(line)) return "";
    return going.reduceRight(
      (now, link) => now.slice(0, link.start - start) + ERASED + now.slice(link.end - start),
      line,
    );
  });
  return lines.join("");
}

/** `mentions` are the lines that named an erased note among other words, as they are now. A person must judge those. */
export function eraseLines(
  file: string,
  text: string,
  erased: Set<string>,
  definitions?: Definitions,
): { text: string; mentions: string[] } {
  const mentions: string[] = [];
  const kept = parseBlocks(file, text, definitions).map((block) => {
    if (!block.links.some((link) => erased.has(link.file))) return block.text;
    if (isAbout(block, erased)) return "";
    const rest = withoutWords(block, erased);
    mentions.push(...splitLines(rest).filter((line) => line.includes(ERASED)));
    return rest;
  });
  return { text: kept.join(""), mentions };
}
