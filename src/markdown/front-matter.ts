export interface SplitText {
  /** The text between the fences, if there are any. */
  yaml: string | undefined;
  /** Everything before the body: byte-order mark, front matter and fences. `head + body` is the whole text. */
  head: string;
  body: string;
}

/** As Claude Code does it: from a first line `---` to the next `---`, even in mid-line. */
export function splitFrontMatter(text: string): SplitText {
  const opening = /^\uFEFF?---[^\S\n]*\n/.exec(text)?.[0];
  const close = opening ? text.indexOf("---", opening.length) : -1;
  if (!opening || close < 0) {
    const head = text.startsWith("\uFEFF") ? "\uFEFF" : "";
    return { yaml: undefined, head, body: text.slice(head.length) };
  }
  const body = text.slice(close + 3).trimStart();
  return { yaml: text.slice(opening.length, close), head: text.slice(0, text.length - body.length), body };
}
