export function countLineEnds(text: string, start = 0, end = text.length): number {
  let count = 0;
  const part = text.slice(start, end);
  for (let at = part.indexOf("\n"); at >= 0; at = part.indexOf("\n", at + 1)) count++;
  return count;
}

export const countLines = (text: string): number => (text ? countLineEnds(text) + 1 : 0);

/** Returns a function from an offset to its line number, counted from 1. It is fastest for ascending offsets. */
export function lineFinder(text: string): (offset: number) => number {
  let [at, line] = [0, 1];
  return (offset) => {
    line += offset >= at ? countLineEnds(text, at, offset) : -countLineEnds(text, offset, at);
    at = offset;
    return line;
  };
}

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n");

/** Returns the byte order mark that `text` starts with, or an empty string. */
export const byteOrderMark = (text: string): string => (text.startsWith("\uFEFF") ? "\uFEFF" : "");

/** Joins lines with LF line ends. A lone CR inside a line becomes a space, so that the line numbers stay the same. */
export const joinForParsing = (lines: string[]): string =>
  lines.map((line) => `${line.replace(/\r?\n?$/, "").replaceAll("\r", " ")}\n`).join("");

/** The first line end decides. A lone CR counts only if the text has no LF at all. */
export function detectLineEnd(text: string): string {
  const at = text.indexOf("\n");
  if (at < 0) return text.includes("\r") ? "\r" : "\n";
  return text[at - 1] === "\r" ? "\r\n" : "\n";
}

/** Each line keeps its line end, so joining the lines restores the text. */
export const splitLines = (text: string | null): string[] =>
  text?.match(detectLineEnd(text) === "\r" ? /[^\r]*\r|[^\r]+/g : /[^\n]*\n|[^\n]+/g) ?? [];

/** Makes every line end in `eol`, including the last. */
export const withLineEnd = (lines: string, eol: string): string =>
  splitLines(lines)
    .map((line) => line.replace(/\r?\n?$/, eol))
    .join("") || eol;

/** Appends `lines`, converted to the line ends that `text` uses. */
export function appendLines(text: string, lines: string): string {
  const eol = detectLineEnd(text);
  const isEnded = text === "" || text === "\uFEFF" || text.endsWith(eol.slice(-1));
  return text + (isEnded ? "" : eol) + withLineEnd(lines, eol);
}
