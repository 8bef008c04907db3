// Finds private key blocks. Their lines may carry any prefix (from a diff, a comment, a listing or a log), and either
// marker may be missing, since a pasted key is often cut short.
import { randomness } from "./randomness.ts";
import { matchAt, type Span } from "./span.ts";

const MARKER = /-{4,5} ?(BEGIN|END) [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d/g;
const BASE64 = /[A-Za-z\d+/=]+/g;
const MIN_LINE_CHARS = 32;
/** The most characters allowed before the first line, where the headers are, and between two lines. */
const MAX_HEADER_CHARS = 400;
const MAX_PREFIX_CHARS = 120;
const LAST_LINE = /(?:\\[rn]|\r?\n){1,2}([^\r\n\\]{0,120}?)([A-Za-z\d+/=]{1,31})(?=["'\r\n]|\\n|$)/y;

/** Extends a block over its last line, which may be too short to have been recognised. */
function findBlockEnd(text: string, offset: number): number {
  const [line = "", prefix = "", last = ""] = matchAt(LAST_LINE, text, offset) ?? [];
  return offset + (!/\w/.test(prefix) || last.endsWith("=") || randomness(last) > 2 ? line.length : 0);
}

/** Finds the ranges of `text` in which lines of base64 follow each other. */
function findBase64Blocks(text: string): Span["range"][] {
  const blocks: Span["range"][] = [];
  for (const { 0: line, index } of text.matchAll(BASE64)) {
    if (line.length < MIN_LINE_CHARS || text[index - 1] === "_" || !/\d|[A-Z]{2}/.test(line)) continue;
    const last = blocks.at(-1);
    if (last && index - last[1] <= MAX_PREFIX_CHARS) last[1] = index + line.length;
    else blocks.push([index, index + line.length]);
  }
  return blocks;
}

export function findPrivateKeys(text: string): Span[] {
  if (!text.includes("PRIVATE KEY") && !text.includes("Private-Lines")) return [];
  const spans: Span[] = [];
  const markers = [...text.matchAll(MARKER)];
  // The text between two markers is read once.
  for (let i = 0; i <= markers.length; i++) {
    const [before, after] = [markers[i - 1], markers[i]];
    const [begin, end] = [before?.[1] === "END" ? undefined : before, after?.[1] === "END" ? after : undefined];
    if (!begin && !end) continue;
    const from = before ? before.index + before[0].length : 0;
    const between = text.slice(from, after?.index);
    const blocks = findBase64Blocks(between);
    const [first, last] = [blocks[0], blocks.at(-1)];
    const head = begin && first && first[0] <= MAX_HEADER_CHARS ? first : undefined;
    const tail = end && last && between.length - last[1] <= 2 * MAX_PREFIX_CHARS ? last : undefined;
    if (begin && head) {
      const stop = tail && end ? end.index + end[0].length : from + findBlockEnd(between, head[1]);
      spans.push({ kind: "private key", range: [begin.index, stop] });
    } else if (end && tail) spans.push({ kind: "private key", range: [from + tail[0], end.index + end[0].length] });
  }
  return spans;
}
