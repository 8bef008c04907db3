// Removes an erased note's text from an index. Unlike `forget`, it also removes the text around a link.
import { splitLines } from "../../markdown/lines.ts";
import { type LinkDefinitions, spliceLinks } from "../../markdown/links.ts";
import { type IndexBlock, isBlank, isItemOrRow, isLeadingLink, parseBlocks, startsEntry } from "./entries.ts";

const ERASED = "[erased]";
const HEADING = /^ {0,3}#{1,6}\s/;

/** Checks whether a block starts with an erased note, or is an item that names no other file. */
function isEntryOfErased({ text, links, targets, isEntry, ignored }: IndexBlock, erased: Set<string>): boolean {
  const [first, second] = links;
  if (!first) return false;
  const files = isEntry ? targets : links.map(({ file }) => file);
  if (files.every((file) => erased.has(file)))
    return isEntry || ignored || isItemOrRow(text) || isLeadingLink(text, first);
  // With no words between two links, the line is a list of notes and not the first one's description.
  const hasDescription = /[\p{L}\p{N}]/u.test(text.slice(first.end, second?.start));
  return isEntry && erased.has(first.file) && startsEntry(text, first) && hasDescription;
}

/** Removes a block's continuation lines about erased notes, and replaces its other links to them. */
function eraseLinks({ text, links }: IndexBlock, erased: Set<string>): string {
  let end = 0;
  const lines = splitLines(text).map((line, i) => {
    const start = end;
    end += line.length;
    const own = links.filter((link) => link.start >= start && link.start < end);
    const erasedLinks = own.filter(({ file }) => erased.has(file));
    if (i > 0 && own.length > 0 && erasedLinks.length === own.length && isItemOrRow(line)) return "";
    return spliceLinks(text.slice(0, end), erasedLinks, () => ERASED).slice(start);
  });
  return lines.join("");
}

/** Returns the lines that may continue the entry at `at`: a heading's section, or the rest of a paragraph. */
function findContinuation(blocks: IndexBlock[], at: number): string[] {
  const isSection = HEADING.test(blocks[at]?.text ?? "");
  const lines: string[] = [];
  for (let next = at + 1, block = blocks[next]; block; block = blocks[++next]) {
    if (block.isEntry || block.links[0]?.form === "definition" || HEADING.test(block.text)) break;
    if (!isSection && (block.ignored || isBlank(block) || isItemOrRow(block.text))) break;
    if (!isBlank(block)) lines.push(block.text);
  }
  return lines;
}

/** `mentions` are the remaining lines that may refer to an erased note. A person has to check them. */
export function eraseLines(
  file: string,
  text: string,
  erased: Set<string>,
  definitions?: LinkDefinitions,
): { text: string; mentions: string[] } {
  const mentions: string[] = [];
  const kept = parseBlocks(file, text, definitions).map((block, at, blocks) => {
    if (!block.links.some((link) => erased.has(link.file))) return block.text;
    if (isEntryOfErased(block, erased)) {
      if (block.links[0]?.form !== "definition") mentions.push(...findContinuation(blocks, at));
      return "";
    }
    const rest = eraseLinks(block, erased);
    mentions.push(...splitLines(rest).filter((line) => line.includes(ERASED)));
    return rest;
  });
  return { text: kept.join(""), mentions };
}
