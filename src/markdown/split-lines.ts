/** Each line with its line end, so that joining them gives the text back. */
export const splitLines = (text: string | null): string[] => text?.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** The line end that a file uses, going by its first. */
export const lineEndOf = (text: string): string => (text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n");

/** `lines` as whole lines that end in `eol`. */
export const withLineEnd = (lines: string, eol: string): string => lines.replace(/\r?\n$/, "").replace(/\r?\n|$/g, eol);

/** `text` with `lines` after it, in its own line ends. */
export function appendLines(text: string, lines: string): string {
  const eol = lineEndOf(text);
  return text + (/^\uFEFF?$|\n$/.test(text) ? "" : eol) + withLineEnd(lines, eol);
}
