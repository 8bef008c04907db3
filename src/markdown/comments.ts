import { lexBlocks } from "./blocks.ts";

export interface Range {
  start: number;
  end: number;
}

/** Finds the closed comments in an HTML block, if the block starts with a comment. */
export function findCommentsInHtml(html: string): Range[] {
  if (!html.trimStart().startsWith("<!--")) return [];
  const ranges: Range[] = [];
  for (let start = html.indexOf("<!--"); start >= 0; ) {
    const close = html.indexOf("-->", start + 4);
    if (close < 0) break;
    ranges.push({ start, end: close + 3 });
    start = html.indexOf("<!--", close + 3);
  }
  return ranges;
}

export function removeRanges(text: string, ranges: Range[]): string {
  return [...ranges, { start: text.length }].map(({ start }, i) => text.slice(ranges[i - 1]?.end ?? 0, start)).join("");
}

/** Finds the top-level comment blocks, which Claude Code does not load. The text must have LF line ends. */
export async function findComments(text: string): Promise<Range[]> {
  if (!/^ {0,3}<!--/m.test(text)) return [];
  return (await lexBlocks(text)).blocks.flatMap(({ token, start }) => {
    const comments = token.type === "html" ? findCommentsInHtml(token.raw) : [];
    if (comments.length > 0 && !removeRanges(token.raw, comments).trim())
      return { start, end: start + token.raw.length };
    return comments.map((comment) => ({ start: start + comment.start, end: start + comment.end }));
  });
}
