// What a Markdown text says, line by line. A full parse of 10,000 notes would take seconds.
import { withoutCodeSpans } from "../text/code-spans.ts";
export interface TextLine {
  /** In the file, from 1. */
  line: number;
  /** Without HTML comments. */
  text: string;
  /** Inside a fenced block, its language, which may be empty. */
  fence?: string;
  /** The heading that it stands under. */
  heading: string;
  /** Of a list item or a fenced line: the line that introduces its list or block. */
  intro: string;
}

const FENCE = /^[\s>]*(?:[-*+] +|\d+\. +)?(`{3,}(?=[^`]*$)|~{3,})\s*([\w-]*)/;
const MAX_LINE = 4000;
const MAX_INTRO = 200;

export const LIST_MARKER = /^\s*(?:[-*+]|\d{1,3}[.)])\s+(?:\[[ x]\]\s+)?/;

/** The part of a line outside comments, and whether one is open at its end. */
function uncommented(line: string, open: boolean): [string, boolean] {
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

/** The lines that are not blank. Only the start of a very long one is kept, since that is data and not prose. */
export function scanLines(body: string, firstLine: number): TextLine[] {
  const lines: TextLine[] = [];
  let [heading, lead, inComment] = ["", "", false];
  let block: { mark: string; language: string } | undefined;
  for (const [i, written] of body.split(/\r\n?|\n/).entries()) {
    let text = written;
    if (!block) [text, inComment] = uncommented(written, inComment);
    text = text.slice(0, MAX_LINE);
    const [, mark, language = ""] = FENCE.exec(text) ?? [];
    if (mark && (!block || (mark.startsWith(block.mark) && !language))) {
      block = block ? undefined : { mark, language: language.toLowerCase() };
    } else if (text.trim()) {
      const isHeading = !block && /^#{1,6}\s/.test(text);
      if (isHeading) [heading, lead] = [text.slice(0, MAX_INTRO), ""];
      const isItem = block !== undefined || /^\s/.test(text) || LIST_MARKER.test(text);
      lines.push({ line: firstLine + i, text, fence: block?.language, heading, intro: isItem ? lead : "" });
      if (!isItem && !isHeading) lead = text.slice(-MAX_INTRO);
    }
  }
  return lines;
}

/** Front matter needs a line feed after its first `---`, and the oldest Macs ended lines with a carriage return alone. */
export const frontMatterFix = (text: string): string =>
  /---\r(?!\n)/.test(text.slice(0, 200))
    ? "Save it with LF or CRLF line ends."
    : "Make `---` the first line, and close the block with another.";
