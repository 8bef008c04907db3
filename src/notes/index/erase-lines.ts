// Takes an erased note's words out of an index. This goes further than `forget`, which keeps the words around a link.
import { splitLines } from "../../markdown/lines.ts";
import { type LinkDefinitions, spliceLinks } from "../../markdown/links.ts";
import { type IndexBlock, isBlank, isItemOrRow, isLeadingLink, parseBlocks, startsEntry } from "./entries.ts";

const ERASED = "[erased]";
const HEADING = /^ {0,3}#{1,6}\s/;

/** Whether a block is the entry of an erased note: it is headed by one, or is an item that names no other file. */
function isAbout({ text, links, targets, isEntry, ignored }: IndexBlock, erased: Set<string>): boolean {
  const [first, second] = links;
  if (!first) return false;
  const files = isEntry ? targets : links.map(({ file }) => file);
  if (files.every((file) => erased.has(file)))
    return isEntry || ignored || isItemOrRow(text) || isLeadingLink(text, first);
  // With no words between two links, the line is a list of notes and not the first one's description.
  const hasDescription = /[\p{L}\p{N}]/u.test(text.slice(first.end, second?.start));
  return isEntry && erased.has(first.file) && startsEntry(text, first) && hasDescription;
}

/** A block that stays loses its lines about an erased note, and the labels of its links to one. */
function withoutWords({ text, links }: IndexBlock, erased: Set<string>): string {
  let end = 0;
  const lines = splitLines(text).map((line, i) => {
    const start = end;
    end += line.length;
    const own = links.filter((link) => link.start >= start && link.start < end);
    const going = own.filter(({ file }) => erased.has(file));
    if (i > 0 && own.length > 0 && going.length === own.length && isItemOrRow(line)) return "";
    return spliceLinks(text.slice(0, end), going, () => ERASED).slice(start);
  });
  return lines.join("");
}

/** The lines that may go on from the entry at `at`: the section under a heading, or an unindented rest of a paragraph. */
function linesAfter(blocks: IndexBlock[], at: number): string[] {
  const isSection = HEADING.test(blocks[at]?.text ?? "");
  const lines: string[] = [];
  for (let next = at + 1, block = blocks[next]; block; block = blocks[++next]) {
    if (block.isEntry || block.links[0]?.form === "definition" || HEADING.test(block.text)) break;
    if (!isSection && (block.ignored || isBlank(block) || isItemOrRow(block.text))) break;
    if (!isBlank(block)) lines.push(block.text);
  }
  return lines;
}

/** `mentions` are the lines that stay but may speak of an erased note, as they are now. A person must judge those. */
export function eraseLines(
  file: string,
  text: string,
  erased: Set<string>,
  definitions?: LinkDefinitions,
): { text: string; mentions: string[] } {
  const mentions: string[] = [];
  const kept = parseBlocks(file, text, definitions).map((block, at, blocks) => {
    if (!block.links.some((link) => erased.has(link.file))) return block.text;
    if (isAbout(block, erased)) {
      if (block.links[0]?.form !== "definition") mentions.push(...linesAfter(blocks, at));
      return "";
    }
    const rest = withoutWords(block, erased);
    mentions.push(...splitLines(rest).filter((line) => line.includes(ERASED)));
    return rest;
  });
  return { text: kept.join(""), mentions };
}
