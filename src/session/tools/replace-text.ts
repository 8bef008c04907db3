// Replaces text in a file and keeps its line ends, which the model cannot see.
import { detectLineEnd } from "../../markdown/lines.ts";

/** Returns the offset that is `length` characters after `from`, counting a CRLF as one character. */
function advance(text: string, from: number, length: number): number {
  let at = from;
  for (let left = length; left > 0; left--) at += text.charCodeAt(at) === 13 && text.charCodeAt(at + 1) === 10 ? 2 : 1;
  return at;
}

/** A line break in `old` matches any line end. Those in `replacement` get the line end used at the match. */
export function replaceAcrossLineEnds(text: string, old: string, replacement: string) {
  if (!old) return { after: text, count: 0 };
  const defaultLineEnd = detectLineEnd(text);
  if (/\r(?!\n)/.test(old)) {
    // `old` contains a lone carriage return, so it is matched literally.
    const parts = text.split(old);
    return { after: parts.join(replacement), count: parts.length - 1 };
  }
  const withLf = (value: string): string => value.replaceAll(defaultLineEnd === "\r" ? /\r\n?/g : "\r\n", "\n");
  const [needle, lines] = [withLf(old), withLf(replacement).split("\n")];
  const gaps = withLf(text).split(needle).slice(0, -1);
  let [after, end, nextBreak] = ["", 0, -1];
  for (const gap of gaps) {
    const start = advance(text, end, gap.length);
    if (nextBreak < start) nextBreak = (text.indexOf("\n", start) + 1 || Infinity) - 1;
    const lineEnd = nextBreak === Infinity ? defaultLineEnd : text[nextBreak - 1] === "\r" ? "\r\n" : "\n";
    after += text.slice(end, start) + lines.join(lineEnd);
    end = advance(text, start, needle.length);
  }
  return { after: after + text.slice(end), count: gaps.length };
}
