import { byteOrderMark } from "./lines.ts";
export interface SplitText {
  yaml: string | undefined;
  /** Everything before the body: byte-order mark, front matter and fences. `head + body` is the whole text. */
  head: string;
  body: string;
}

/** Like Claude Code, this ends the front matter at the next `---`, even in the middle of a line. */
export function splitFrontMatter(text: string): SplitText {
  const opening = /^\uFEFF?---[^\S\n]*\n/.exec(text)?.[0];
  const close = opening ? text.indexOf("---", opening.length) : -1;
  if (!opening || close < 0) {
    const head = byteOrderMark(text);
    return { yaml: undefined, head, body: text.slice(head.length) };
  }
  const body = text.slice(close + 3).trimStart();
  return { yaml: text.slice(opening.length, close), head: text.slice(0, text.length - body.length), body };
}
