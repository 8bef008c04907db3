// A fast line-by-line scan of Markdown. A full parse of 10,000 notes would take seconds.
import { withoutCodeSpans } from "../text/code-spans.ts";

export interface TextLine {
  /** The line number in the file, starting at 1. */
  line: number;
  /** The text without HTML comments. */
  text: string;
  /** The language of the fenced code block around the line, which may be "". It is undefined outside such a block. */
  fence?: string;
  /** The nearest heading above the line. */
  heading: string;
  /** For a list item or a fenced line, the line that introduces its list or block. */
  intro: string;
  /** For an indented line, the top-level list item above it. */
  parent?: string;
}

const FENCE = /^[\s>]*(?:[-*+] +|\d+\. +)?(`{3,}(?=[^`]*$)|~{3,})\s*([\w-]*)/;
const MARKDOWN = /^(?:markdown|mdc?)$/;
const MAX_LINE_CHARS = 4000;
const MAX_INTRO_CHARS = 200;

export const LIST_MARKER = /^\s*(?:[-*+]|\d{1,3}[.)])\s+(?:\[[ x]\]\s+)?/;

/** Returns the part of a line that is outside HTML comments, and whether a comment is still open at its end. */
function stripComments(line: string, open: boolean): [string, boolean] {
  if (!open && !line.includes("<!--")) return [line, false];
  const plain = withoutCodeSpans(line);
  let kept = "";
  for (let at = 0; ; open = !open) {
    const next = open ? line.indexOf("-->", at) : plain.indexOf("<!--", at);
    if (!open) kept += line.slice(at, next < 0 ? undefined : next);
    if (next < 0) return [kept, open];
    at = next + (open ? 3 : 4);
  }
}

/** Returns the lines that are not blank. A very long line is data rather than prose, so only its start is kept. */
export function scanLines(body: string, firstLine: number): TextLine[] {
  const lines: TextLine[] = [];
  let [heading, intro, item, inComment] = ["", "", "", false];
  let block: { marker: string; language: string; innerBlocks: number } | undefined;
  for (const [i, written] of body.split(/\r\n?|\n/).entries()) {
    let text = written;
    if (!block) [text, inComment] = stripComments(written, inComment);
    // Text that was pasted from a web page often has no-break spaces.
    text = text.slice(0, MAX_LINE_CHARS).replaceAll("\u00a0", " ");
    const [, marker, language = ""] = FENCE.exec(text) ?? [];
    const isBlockMarker = block && marker?.startsWith(block.marker);
    if (marker && !block) {
      block = { marker, language: language.toLowerCase(), innerBlocks: 0 };
    } else if (block && isBlockMarker && (!language || MARKDOWN.test(block.language))) {
      // Authors put code blocks in a Markdown sample without lengthening its fence, and the agent reads it as they mean it.
      block.innerBlocks += language ? 1 : -1;
      if (block.innerBlocks < 0) block = undefined;
    } else if (text.trim()) {
      const isHeading = !block && /^#{1,6}\s/.test(text);
      if (isHeading) [heading, intro] = [text.slice(0, MAX_INTRO_CHARS), ""];
      const isItem = block !== undefined || /^\s/.test(text) || LIST_MARKER.test(text);
      const parent = /^\s/.test(text) ? item : undefined;
      if (parent === undefined) item = isItem && !block ? text.slice(-MAX_INTRO_CHARS) : "";
      lines.push({ line: firstLine + i, text, fence: block?.language, heading, intro: isItem ? intro : "", parent });
      if (!isItem && !isHeading) intro = text.slice(-MAX_INTRO_CHARS);
    }
  }
  return lines;
}
