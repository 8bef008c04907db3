// Finds the parts of a file that a tool writes, or that a pair of markers holds together.
import { splitLines } from "../../markdown/lines.ts";

const COMMENT = /^\s*(?:<!--|\[\/\/\]: #|\{\/\*)/;
const OPENS = /(?<![a-z])(?:begin|start)s?(?![a-z])|generated|managed|do not (?:edit|modify)/i;
const CLOSES = /(?<![a-z])(?:ends?|stop|finish)(?![a-z])|<!-- ?\//i;
const TAG = /^<(\/?)([a-z][\w-]*)(?: [^<>]*)?>$/i;

/** Returns a test of whether a line, counted from 1, is in such a region. One that is never closed runs to the end. */
export function findMarkedRegions(text: string): (line: number) => boolean {
  const lines = splitLines(text.replace(/^\uFEFF/, ""));
  const marked = new Uint8Array(lines.length + 1);
  const [opened, tags] = [[] as number[], new Map<string, number>()];
  let previousComment = 0;
  for (const [i, line] of lines.entries()) {
    const [, slash, tag] = TAG.exec(line.trim()) ?? [];
    if (tag && !slash) tags.set(tag, i + 1);
    else if (tag) marked.fill(1, tags.get(tag) ?? i + 1, i + 2);
    if (!COMMENT.test(line)) continue;
    // Some tools open their region with a bare name, so then the end marker pairs with the comment before it.
    if (CLOSES.test(line) && !/begin|start/i.test(line)) marked.fill(1, opened.pop() ?? previousComment, i + 2);
    else if (OPENS.test(line) && (/begin|start/i.test(line) || opened.length === 0)) opened.push(i + 1);
    previousComment = i + 1;
  }
  marked.fill(1, opened[0] ?? marked.length);
  return (line) => marked[line] === 1;
}
