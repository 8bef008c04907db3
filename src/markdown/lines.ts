export function countLineEnds(text: string, start = 0, end = text.length): number {
  let count = 0;
  const part = text.slice(start, end);
  for (let at = part.indexOf("\n"); at >= 0; at = part.indexOf("\n", at + 1)) count++;
  return count;
}

export const countLines = (text: string): number => (text ? countLineEnds(text) + 1 : 0);

/** Gives the number of the line that holds an offset, from 1. Cheap for offsets that come in order. */
export function lineFinder(text: string): (offset: number) => number {
  let [at, line] = [0, 1];
  return (offset) => {
    line += offset >= at ? countLineEnds(text, at, offset) : -countLineEnds(text, offset, at);
    at = offset;
    return line;
  };
}

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n");

/** The line end that a file uses, going by its first. A lone CR counts only where there is no LF at all. */
export function detectLineEnd(text: string): string {
  const at = text.indexOf("\n");
  if (at < 0) return text.includes("\r") ? "\r" : "\n";
  return text[at - 1] === "\r" ? "\r\n" : "\n";
}

/** Each line with its line end, so that joining them gives the text back. */
export const splitLines = (text: string | null): string[] =>
  text?.match(detectLineEnd(text) === "\r" ? /[^\r]*\r|[^\r]+/g : /[^\n]*\n|[^\n]+/g) ?? [];

/** `lines` as whole lines that end in `eol`. */
export const withLineEnd = (lines: string, eol: string): string =>
  splitLines(lines)
    .map((line) => line.replace(/\r?\n?$/, eol))
    .join("") || eol;

/** `text` with `lines` after it, in its own line ends. */
export function appendLines(text: string, lines: string): string {
  const eol = detectLineEnd(text);
  const isEnded = text === "" || text === "\uFEFF" || text.endsWith(eol.slice(-1));
  return text + (isEnded ? "" : eol) + withLineEnd(lines, eol);
}
