// An index file as a list of blocks: its entries, and the lines around them. Joined, the blocks give the text back.
// This is the one reader of entries, whatever form their links have.
import path from "node:path";
import type { Link, LinkDefinitions, LinkedLine } from "../../markdown/links.ts";
import { formatLink, formatWithTarget, parseLinkedLines, spliceLinks } from "../../markdown/links.ts";
import { clip } from "../../system/format.ts";
import { relativePosix } from "../../system/paths.ts";
import { isIndexFile } from "../names.ts";

export interface IndexBlock {
  /** One line; or an entry, with the indented lines that go on from it. */
  text: string;
  /** Its links to Markdown files and the bare names of those, with offsets in `text` and the absolute path as `file`. */
  links: (Link & { file: string })[];
  /** The files that it links to. A bare name counts only where it heads an entry: elsewhere it may mean any file. */
  targets: string[];
  /** A list item or a table row with such a link, or a line that starts with one. */
  isEntry: boolean;
  ignored?: boolean;
}

export const isBlank = (block: IndexBlock | undefined): boolean => block?.text.trim() === "";

const LIST_ITEM = /^\s*([-*+]|\d+[.)])\s/;
const ROW_OR_QUOTED_ITEM = /^\s*(\||>\s*[-*+]\s)/;
const NO_WORDS = /^[^\p{L}\p{N}_]*$/u;
const ENDS_AS_LABEL = /^[^.]{0,60}[:：—–→-][\s*_]{0,20}$/;
const STARTS_AS_DESCRIPTION = /^[*_)]{0,4}[ \t]{0,40}(?:$|[\r\n:：|(—–→]|-{1,2}>?\s)/;
/** Such as README.md or CLAUDE.md, which are the project's files. */
const IN_CAPITALS = /(^|\/)[A-Z][A-Z\d_-]*(\.local)?\.md$/;
const TITLE_WORDS = 3;
const MAX_TITLE = 40;
/** Words that leave a title hanging: "Rates are in". */
const DANGLING = /( (an?|the|to|in|of|on|at|by|for|from|with|after|before|against|and|or|is|are|has|needs?)){1,20}$/i;
const MAX_SOUGHT = 20;

export const isListItem = (line: string): boolean => LIST_ITEM.test(line);
export const isItemOrRow = (line: string): boolean => isListItem(line) || ROW_OR_QUOTED_ITEM.test(line);

/** Most links name a file beside their own, which needs no resolving. */
export const resolveLinkTarget = (file: string, { target }: Link): string =>
  /^\w[\w.-]*$/.test(target) && path.isAbsolute(file)
    ? file.slice(0, file.lastIndexOf(path.sep) + 1) + target
    : path.resolve(path.dirname(file), target);

export const joinBlocks = (blocks: IndexBlock[]): string => blocks.map(({ text }) => text).join("");

const indentOf = (line: string): number => line.search(/[^ \t]|$/);

export const hasLink = (text: string): boolean => /\][(\]:]/.test(text);

/** A quick test that spares parsing. False only if `text` has no link to any of `files`. */
export function mayLinkTo(text: string, files: Set<string>): boolean {
  if (!hasLink(text) && !text.includes(".md")) return false;
  if (files.size > MAX_SOUGHT || text.includes("%")) return true;
  return [...files].some((file) => text.includes(path.basename(file, ".md")));
}

/** The lines of a file in a memory folder, with their links. Only in an index does a bare name stand for a note. */
export const parseMemoryLines = (file: string, text: string, definitions?: LinkDefinitions): LinkedLine[] =>
  parseLinkedLines(text, { definitions, bareNames: isIndexFile(path.dirname(file), file) });

/** Whether no more than a label comes before the link, or it starts a cell of a table. */
export function isLeadingLink(text: string, { start }: Link): boolean {
  const before = text.slice(0, start).replace(LIST_ITEM, "");
  return NO_WORDS.test(before) || ENDS_AS_LABEL.test(before) || /^\s*\|.*\|[\s*_]{0,20}$/.test(before);
}

/** Whether a name heads its line as an entry's link does, and is not just a word in a sentence. */
export const startsEntry = (text: string, link: Link): boolean =>
  isLeadingLink(text, link) && STARTS_AS_DESCRIPTION.test(text.slice(link.end));

const isWrittenAsLink = ({ form }: Link): boolean => form !== "bare";

export function parseBlocks(file: string, text: string, definitions?: LinkDefinitions): IndexBlock[] {
  const blocks: IndexBlock[] = [];
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  if (bom) blocks.push({ text: bom, links: [], targets: [], isEntry: false, ignored: true });
  for (const { text: line, links: all, ignored } of parseMemoryLines(file, text.slice(bom.length), definitions)) {
    const links = all
      .filter(({ target }) => target.endsWith(".md"))
      .map((link) => Object.assign(link, { file: resolveLinkTarget(file, link) }));
    const [first, written] = [links[0], links.filter(isWrittenAsLink)];
    const isDefinition = first?.form === "definition";
    const isPlaced = !ignored && !isDefinition && (isItemOrRow(line) || all[0]?.start === 0);
    const isLinkedEntry = isPlaced && written.length > 0;
    const last = blocks.at(-1);
    const isIndented = last?.isEntry && line.trim() && indentOf(line) > indentOf(last.text);
    if (isIndented && !isLinkedEntry && !ignored && !isDefinition) {
      const offset = last.text.length;
      last.links.push(...links.map((link) => ({ ...link, start: link.start + offset, end: link.end + offset })));
      last.targets.push(...written.map((link) => link.file));
      last.text += line;
      continue;
    }
    // In `- a.md: [Title](a.md)` the name is only a label.
    const isNamed = isPlaced && first?.form === "bare" && !written.some((link) => link.file === first.file);
    const named = isNamed && !IN_CAPITALS.test(first.target) && startsEntry(line, first) ? [first] : [];
    const targets = [...named, ...written].map((link) => link.file);
    blocks.push({ text: line, links, targets, isEntry: isPlaced && targets.length > 0, ignored });
  }
  return blocks;
}

/** The link to the one file that an entry is about: its only link, with no more than a label before it. */
export function findEntryLink({ isEntry, links, targets, text }: IndexBlock): IndexBlock["links"][number] | undefined {
  const link = isEntry && targets.length === 1 ? links.find(({ file }) => file === targets[0]) : undefined;
  return link && isLeadingLink(text, link) ? link : undefined;
}

export const entryTarget = (block: IndexBlock): string | undefined => findEntryLink(block)?.file;

/** A block's text for use in another file, which lacks the definitions: its references are written as inline links. */
export const inlineReferences = ({ text, links }: IndexBlock): string =>
  spliceLinks(text, links, (link) => (link.form === "reference" ? formatWithTarget(link, link.target) : undefined));

export function deriveTitle(description: string): string {
  const words = description.replace(/[[\]`<>\\]/g, "").split(" ", TITLE_WORDS);
  return clip(words.join(" ").replace(DANGLING, ""), MAX_TITLE).replace(/[,.:;]$/, "") || "Note";
}

/** A link in a description would be one more link in the index, and a dead one. */
export const escapeDescription = (description: string): string => description.replace(/\](?=[(\]])/g, "] ");

export function formatEntry(dir: string, file: string, description: string, title = deriveTitle(description)): string {
  return `- ${formatLink(title, relativePosix(dir, file))}${description && ` — ${escapeDescription(description)}`}`;
}
