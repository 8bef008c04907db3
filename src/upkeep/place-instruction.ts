// Chooses where a new line goes in an instruction file. Words cannot tell which section it belongs to, so in a file with
// sections it goes under a heading that fits any line.
import { type Block, findMissingFence, lexBlocks } from "../markdown/blocks.ts";
import { splitFrontMatter } from "../markdown/front-matter.ts";
import {
  appendLines,
  byteOrderMark,
  countLineEnds,
  detectLineEnd,
  joinForParsing,
  splitLines,
  withLineEnd,
} from "../markdown/lines.ts";
import { isListItem } from "../notes/index/entries.ts";

const HEADING = "Other instructions";
/** A file that begins with one of these has no title: the heading begins a section. */
const SECTION_NAME =
  /^(?:tests?|testing|build(?:ing)?|(?:bash |common )?commands|(?:code )?style|linting|formatting|git|commits|deploy(?:ment|ing)?|setup|architecture|security|database|dependencies|workflow)$/i;
const ONE_LINE_COMMENT = /^ {0,3}<!--([^\n]{1,200}?)-->/gm;
/** Tools mark the part that they write with comments such as `<!-- BEGIN:name -->` and `<!-- name:end -->`. */
// recheck-ignore: the input is at most 200 characters long.
const REGION_START = /^\W*(?:[\w.-]+[: ])?(?:begin|start)(?![a-z])|(?<![a-z])(?:begin|start)\W*$/i;
const REGION_END = /^\s*\/|^\W*(?:[\w.-]+[: ])?(?:end|stop)(?![a-z])|(?<![a-z])(?:end|stop)\W*$/i;

const isOpenComment = ({ token }: Block): boolean =>
  token.type === "html" && token.raw.trimStart().startsWith("<!--") && !token.raw.includes("-->");

/** Returns the blocks that a person wrote, and the start of a generated region or a comment that never ends. */
function findOwnBlocks(blocks: Block[]): { own: Set<Block>; openAt?: number } {
  const own = new Set<Block>();
  const starts: number[] = [];
  for (const block of blocks) {
    if (isOpenComment(block)) starts.push(block.start);
    let isOwn = starts.length === 0;
    for (const [, words = ""] of block.token.type === "code" ? [] : block.token.raw.matchAll(ONE_LINE_COMMENT)) {
      if (starts.length > 0 && REGION_END.test(words)) starts.pop();
      else if (REGION_START.test(words)) starts.push(block.start);
      isOwn &&= starts.length === 0;
    }
    if (isOwn) own.add(block);
  }
  return { own, openAt: starts[0] };
}

/** Returns the offset at which the line goes, or none for the end, and the heading that must come before it. */
function choosePlace(blocks: Block[]): { at: number | undefined; heading?: string } {
  const { own, openAt } = findOwnBlocks(blocks);
  const isHeading = ({ token }: Block): boolean => token.type === "heading";
  const section = blocks.findLastIndex(
    (block) =>
      own.has(block) && block.token.type === "heading" && block.token.text.toLowerCase() === HEADING.toLowerCase(),
  );
  if (section >= 0) {
    const next = blocks.slice(section + 1).find((block) => isHeading(block) || !own.has(block));
    return { at: next?.start };
  }
  // A file's title is about all of it. Any other heading begins a section, and the new one must not be a part of that.
  const first = blocks.find(({ token }) => token.type !== "space" && token.type !== "html");
  const levels = blocks.flatMap((block) => {
    const { token, start } = block;
    if (token.type !== "heading" || start >= (openAt ?? Infinity)) return [];
    const isTitle = block === first && own.has(block) && token.depth === 1 && !SECTION_NAME.test(token.text);
    return isTitle ? [] : token.depth;
  });
  return { at: openAt, ...(levels.length > 0 && { heading: `${levels.includes(1) ? "#" : "##"} ${HEADING}` }) };
}

/** Adds `item`, which has LF line ends. Every byte of `text` stays, and so does the meaning of every line. */
export async function placeInstruction(text: string, item: string): Promise<string> {
  const lines = splitLines(text);
  const plain = joinForParsing(lines);
  const { head, body } = splitFrontMatter(plain);
  const { blocks } = await lexBlocks(body);
  const { at, heading } = choosePlace(blocks);
  let count = at === undefined ? lines.length : countLineEnds(plain, 0, head.length + at);
  while (count > 0 && count < lines.length && !lines[count - 1]?.trim()) count--;
  // A byte-order mark stays first, even if the line goes above everything else.
  const mark = byteOrderMark(text).length;
  const cut = Math.max(mark, lines.slice(0, count).join("").length);
  const [before, after] = [text.slice(0, cut), text.slice(cut)];

  const fence = at === undefined ? findMissingFence(blocks) : undefined;
  const last = fence ?? lines[count - 1] ?? "";
  const needsNoGap = !last.trim() || (!heading && isListItem(last) && isListItem(item));
  const added = [
    fence,
    needsNoGap ? undefined : "",
    heading && `${heading}\n`,
    item,
    findMissingFence((await lexBlocks(item)).blocks),
    lines[count]?.trim() ? "" : undefined,
  ].flatMap((line) => (line === undefined ? [] : `${line}\n`));
  return (
    (after ? before + withLineEnd(added.join(""), detectLineEnd(text)) : appendLines(before, added.join(""))) + after
  );
}
