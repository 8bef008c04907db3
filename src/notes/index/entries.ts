// Parses an index file into blocks: its entries, and the lines around them. Joining the blocks restores the text. All
// code that reads entries uses this parser, whatever form their links have.
import path from "node:path";
import { byteOrderMark } from "../../markdown/lines.ts";
import type { Link, LinkDefinitions, LinkedLine } from "../../markdown/links.ts";
import { formatLink, formatWithTarget, parseLinkedLines, spliceLinks } from "../../markdown/links.ts";
import { clip } from "../../system/format.ts";
import { relativePosix } from "../../system/paths.ts";
import { isIndexFile } from "../names.ts";

export interface IndexBlock {
  /** One line, or an entry with its indented continuation lines. */
  text: string;
  /** Links to Markdown files, including bare names. Offsets refer to `text`, and `file` is the absolute path. */
  links: (Link & { file: string })[];
  /** The linked files. A bare name counts only if it starts an entry, because elsewhere it may mean any file. */
  targets: string[];
  /** An entry is a list item or table row that links to one of `targets`, or a line that starts with such a link. */
  isEntry: boolean;
  /** The block is a byte order mark, or a line in front matter, a comment or a code block. */
  ignored?: boolean;
}

export const isBlank = (block: IndexBlock | undefined): boolean => block?.text.trim() === "";

const LIST_ITEM = /^\s*([-*+]|\d+[.)])\s/;
const ROW_OR_QUOTED_ITEM = /^\s*(\||>\s*[-*+]\s)/;
const NO_WORDS = /^[^\p{L}\p{N}_]*$/u;
const ENDS_AS_LABEL = /^[^.]{0,60}[:：—–→-][\s*_]{0,20}$/;
const STARTS_AS_DESCRIPTION = /^[*_)]{0,4}[ \t]{0,40}(?:$|[\r\n:：|(—–→]|-{1,2}>?\s)/;
/** Names such as README.md and CLAUDE.md refer to the project's files, and not to notes. */
const IN_CAPITALS = /(^|\/)[A-Z][A-Z\d_-]*(\.local)?\.md$/;
const TITLE_WORDS = 3;
const MAX_TITLE = 40;
/** A title should not end in these words, as "Rates are in" does. */
const TRAILING_SMALL_WORDS =
  /( (an?|the|to|in|of|on|at|by|for|from|with|after|before|against|and|or|is|are|has|needs?)){1,20}$/i;
const MAX_NAMES_TO_SEARCH = 20;

export const isListItem = (line: string): boolean => LIST_ITEM.test(line);
export const isItemOrRow = (line: string): boolean => isListItem(line) || ROW_OR_QUOTED_ITEM.test(line);

/** Most links name a file in the same folder, which is much faster to join than to resolve. */
export const resolveLinkTarget = (file: string, { target }: Link): string =>
  /^\w[\w.-]*$/.test(target) && path.isAbsolute(file)
    ? file.slice(0, file.lastIndexOf(path.sep) + 1) + target
    : path.resolve(path.dirname(file), target);

export const joinBlocks = (blocks: IndexBlock[]): string => blocks.map(({ text }) => text).join("");

const indentWidth = (line: string): number => line.search(/[^ \t]|$/);

export const hasLink = (text: string): boolean => /\][(\]:]/.test(text);

/** A quick check that avoids parsing. It returns false only if `text` has no link to any of `files`. */
export function mayLinkTo(text: string, files: Set<string>): boolean {
  if (!hasLink(text) && !text.includes(".md")) return false;
  if (files.size > MAX_NAMES_TO_SEARCH || text.includes("%")) return true;
  return [...files].some((file) => text.includes(path.basename(file, ".md")));
}

/** Bare file names count as links only in the index and its pages. */
export const parseMemoryLines = (file: string, text: string, definitions?: LinkDefinitions): LinkedLine[] =>
  parseLinkedLines(text, { definitions, bareNames: isIndexFile(path.dirname(file), file) });

/** Checks that at most a label precedes the link, or that the link starts a table cell. */
export function isLeadingLink(text: string, { start }: Link): boolean {
  const before = text.slice(0, start).replace(LIST_ITEM, "");
  return NO_WORDS.test(before) || ENDS_AS_LABEL.test(before) || /^\s*\|.*\|[\s*_]{0,20}$/.test(before);
}

/** Checks that a name stands where an entry's link would, and is not just a word in a sentence. */
export const startsEntry = (text: string, link: Link): boolean =>
  isLeadingLink(text, link) && STARTS_AS_DESCRIPTION.test(text.slice(link.end));

const isWrittenAsLink = ({ form }: Link): boolean => form !== "bare";

export function parseBlocks(file: string, text: string, definitions?: LinkDefinitions): IndexBlock[] {
  const blocks: IndexBlock[] = [];
  const bom = byteOrderMark(text);
  if (bom) blocks.push({ text: bom, links: [], targets: [], isEntry: false, ignored: true });
  for (const { text: line, links: all, ignored } of parseMemoryLines(file, text.slice(bom.length), definitions)) {
    const links = all
      .filter(({ target }) => target.endsWith(".md"))
      .map((link) => Object.assign(link, { file: resolveLinkTarget(file, link) }));
    const [first, explicitLinks] = [links[0], links.filter(isWrittenAsLink)];
    const isDefinition = first?.form === "definition";
    const canBeEntry = !ignored && !isDefinition && (isItemOrRow(line) || all[0]?.start === 0);
    const isLinkedEntry = canBeEntry && explicitLinks.length > 0;
    const last = blocks.at(-1);
    const isIndented = last?.isEntry && line.trim() && indentWidth(line) > indentWidth(last.text);
    if (isIndented && !isLinkedEntry && !ignored && !isDefinition) {
      const offset = last.text.length;
      last.links.push(...links.map((link) => ({ ...link, start: link.start + offset, end: link.end + offset })));
      last.targets.push(...explicitLinks.map((link) => link.file));
      last.text += line;
      continue;
    }
    // In `- a.md: [Title](a.md)` the name is only a label.
    const isNamed = canBeEntry && first?.form === "bare" && !explicitLinks.some((link) => link.file === first.file);
    const named = isNamed && !IN_CAPITALS.test(first.target) && startsEntry(line, first) ? [first] : [];
    const targets = [...named, ...explicitLinks].map((link) => link.file);
    blocks.push({ text: line, links, targets, isEntry: canBeEntry && targets.length > 0, ignored });
  }
  return blocks;
}

/** Returns the link to the note that an entry is about: its only link, with at most a label before it. */
export function findEntryLink({ isEntry, links, targets, text }: IndexBlock): IndexBlock["links"][number] | undefined {
  const link = isEntry && targets.length === 1 ? links.find(({ file }) => file === targets[0]) : undefined;
  return link && isLeadingLink(text, link) ? link : undefined;
}

export const entryTarget = (block: IndexBlock): string | undefined => findEntryLink(block)?.file;

/** Rewrites reference links as inline links, so that the block can move to a file without their definitions. */
export const inlineReferences = ({ text, links }: IndexBlock): string =>
  spliceLinks(text, links, (link) => (link.form === "reference" ? formatWithTarget(link, link.target) : undefined));

export function deriveTitle(description: string): string {
  const words = description.replace(/[[\]`<>\\]/g, "").split(" ", TITLE_WORDS);
  return clip(words.join(" ").replace(TRAILING_SMALL_WORDS, ""), MAX_TITLE).replace(/[,.:;]$/, "") || "Note";
}

/** A link inside a description would become a dead link in the index, so a space breaks it up. */
export const escapeDescription = (description: string): string => description.replace(/\](?=[(\]])/g, "] ");

export function formatEntry(dir: string, file: string, description: string, title = deriveTitle(description)): string {
  return `- ${formatLink(title, relativePosix(dir, file))}${description && ` — ${escapeDescription(description)}`}`;
}
