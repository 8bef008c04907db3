// An index file as a list of blocks: its entries, and the lines around them. Joined, the blocks give the text back.
import path from "node:path";
import { formatLink, type Link, linkedLines, linksIn } from "../../markdown/links.ts";
import { relativePosix } from "../../system/paths.ts";
import { clip } from "../../system/words.ts";

export interface Block {
  /** One line; or an entry, with the indented lines that go on from it. */
  text: string;
  /** The absolute paths of the Markdown files that it links to. */
  targets: string[];
  /** A list item or a table row with such a link, or a line that starts with one. */
  isEntry: boolean;
  inert?: boolean;
}

export const isBlank = (block: Block | undefined): boolean => block?.text.trim() === "";

const LIST_ITEM = /^\s*([-*+]|\d+[.)])\s/;
const ROW_OR_QUOTED_ITEM = /^\s*(\||>\s*[-*+]\s)/;
const TITLE_WORDS = 3;
const MAX_TITLE = 40;
/** Words that leave a title hanging: "Rates are in". */
const DANGLING = /( (an?|the|to|in|of|on|at|by|for|from|with|after|before|against|and|or|is|are|has|needs?))+$/i;
const MAX_SOUGHT = 20;

export const isListItem = (line: string): boolean => LIST_ITEM.test(line);

/** Most links name a file beside their own, which needs no resolving. */
export const targetOf = (file: string, { target }: Link): string =>
  /^\w[\w.-]*$/.test(target) && path.isAbsolute(file)
    ? file.slice(0, file.lastIndexOf(path.sep) + 1) + target
    : path.resolve(path.dirname(file), target);

export const joined = (blocks: Block[]): string => blocks.map(({ text }) => text).join("");

const indentOf = (line: string): number => line.search(/[^ \t]|$/);

export const hasLink = (text: string): boolean => /\][(\]]/.test(text);

/** A quick test that spares parsing. False only if `text` has no link to any of `files`. */
export function mayLinkTo(text: string, files: Set<string>): boolean {
  if (!hasLink(text)) return false;
  if (files.size > MAX_SOUGHT || text.includes("%")) return true;
  return [...files].some((file) => text.includes(path.basename(file, ".md")));
}

export function parseBlocks(file: string, text: string): Block[] {
  const blocks: Block[] = [];
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  if (bom) blocks.push({ text: bom, targets: [], isEntry: false, inert: true });
  for (const { text: line, links, inert } of linkedLines(text.slice(bom.length))) {
    const targets = links.flatMap((link) => (link.target.endsWith(".md") ? [targetOf(file, link)] : []));
    const isEntry = targets.length > 0 && (isListItem(line) || links[0]?.start === 0 || ROW_OR_QUOTED_ITEM.test(line));
    const last = blocks.at(-1);
    if (last?.isEntry && !isEntry && !inert && line.trim() && indentOf(line) > indentOf(last.text)) {
      last.text += line;
      last.targets.push(...targets);
    } else blocks.push({ text: line, targets, isEntry, inert });
  }
  return blocks;
}

/** The one file that an entry is about: its only link, with no more than a label before it. */
export function subjectOf({ isEntry, targets, text }: Block): string | undefined {
  const before = text.slice(0, linksIn(text)[0]?.start).replace(LIST_ITEM, "");
  return isEntry && targets.length === 1 && /^\W*$|^[^.]{0,60}[:—–-][\s*_]*$/.test(before) ? targets[0] : undefined;
}

export function titleOf(description: string): string {
  const words = description.replace(/[[\]`<>\\]/g, "").split(" ", TITLE_WORDS);
  return clip(words.join(" ").replace(DANGLING, ""), MAX_TITLE).replace(/[,.:;]$/, "") || "Note";
}

/** A link in a description would be one more link in the index, and a dead one. */
export const hookOf = (description: string): string => description.replace(/\](?=[(\]])/g, "] ");

export function entryFor(dir: string, file: string, description: string, title = titleOf(description)): string {
  return `- ${formatLink(title, relativePosix(dir, file))}${description && ` — ${hookOf(description)}`}`;
}
