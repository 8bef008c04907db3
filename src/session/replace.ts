// Replaces text in a file whose line ends the model cannot see.
import { lineEndOf } from "../markdown/lines.ts";

/** The offset in `text` that lies `length` characters after `from`, where a CRLF counts as one character. */
function advance(text: string, from: number, length: number): number {
  let at = from;
  for (let left = length; left > 0; left--) at += text.charCodeAt(at) === 13 && text.charCodeAt(at + 1) === 10 ? 2 : 1;
  return at;
}

/** A line break in `old` matches any line end. One in `replacement` becomes that of the line where it lands. */
export function replaceEverywhere(text: string, old: string, replacement: string): { after: string; count: number } {
  if (!old) return { after: text, count: 0 };
  const usual = lineEndOf(text);
  if (/\r(?!\n)/.test(old)) {
    // This asks for a carriage return itself, so it is taken literally.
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
