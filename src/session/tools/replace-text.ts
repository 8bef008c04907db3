// Replaces text in a file and keeps its line ends, which the model cannot see.
import { detectLineEnd } from "../../markdown/lines.ts";

/** Returns the offset that is `length` characters after `from`, counting a CRLF as one character. */
function advance(text: string, from: number, length: number): number {
  let at = from;
  for (let left = length; left > 0; left--) at += text.charCodeAt(at) === 13 && text.charCodeAt(at + 1) === 10 ? 2 : 1;
  return at;
}

/** A line break in `old` matches any line end. Those in `replacement` get the line end used at the match. */
export function replaceAcrossLineEnds(
  text: string,
  old: string,
  replacement: string,
): { after: string; count: number } {
  if (!old) return { after: text, count: 0 };
  const usual = detectLineEnd(text);
  if (/\r(?!\n)/.test(old)) {
    // `old` contains a lone carriage return, so it is matched literally.
    const parts = text.split(old);
    return { after: parts.join(replacement), count: parts.length - 1 };
  }
  const withLf = (given: string): string => given.replaceAll(usual === "\r" ? /\r\n?/g : "\r\n", "\n");
  const [sought, lines] = [withLf(old), withLf(replacement).split("\n")];
  const gaps = withLf(text).split(sought).slice(0, -1);
  let [after, end, nextBreak] = ["", 0, -1];
  for (const gap of gaps) {
    const start = advance(text, end, gap.length);
    if (nextBreak < start) nextBreak = (text.indexOf("\n", start) + 1 || Infinity) - 1;
    const lineEnd = nextBreak === Infinity ? usual : text[nextBreak - 1] === "\r" ? "\r\n" : "\n";
    after += text.slice(end, start) + lines.join(lineEnd);
    end = advance(text, start, sought.length);
  }
  return { after: after + text.slice(end), count: gaps.length };
}
