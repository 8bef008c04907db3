import { findComments, type Range, removeRanges } from "./comments.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { countLineEnds, lineFinder, withLineFeeds } from "./lines.ts";

/** A file's text, and the part of it that Claude Code gives to a model. */
export interface LoadedText {
  yaml: string | undefined;
  /** The text after the front matter, with LF line ends. */
  body: string;
  bodyLine: number;
  /** The ranges of `body` that are not loaded. */
  comments: Range[];
  /** The trimmed text that is loaded. CRLF line ends count against limits, so they stay unless a comment was removed. */
  content: string;
}

export async function parseLoadedText(text: string): Promise<LoadedText> {
  const split = splitFrontMatter(text);
  const body = withLineFeeds(split.body);
  const comments = await findComments(body);
  const content = (comments.length > 0 ? removeRanges(body, comments) : split.body).trim();
  return { yaml: split.yaml, body, bodyLine: countLineEnds(split.head) + 1, comments, content };
}

/** Converts a line number in `content` to a line number in the file. Both count from 1. */
export function findFileLine({ body, bodyLine, comments }: LoadedText, contentLine: number): number {
  const kept = removeRanges(body, comments);
  let offset = kept.length - kept.trimStart().length;
  for (let line = 1; line < contentLine; line++) offset = kept.indexOf("\n", offset) + 1 || kept.length;
  for (const { start, end } of comments) if (start <= offset) offset += end - start;
  return bodyLine - 1 + lineFinder(body)(offset);
}
