// Comments that silence findings. <!-- carryover-ignore CODE… --> covers its own line, and the next one if it stands
// alone. <!-- carryover-ignore-file CODE… --> covers the whole file.
import { lineFinder, withLineFeeds } from "../markdown/lines.ts";
import { indexPath } from "../notes/names.ts";
import { cachedByText } from "../system/collections.ts";
import { readTextOrEmpty } from "../system/files.ts";
import type { Finding } from "./check.ts";
import { memoize, type ProjectMemory } from "./project-memory.ts";

const IGNORE_COMMENT = /<!--\s{0,8}carryover-ignore(-file)?(?![\w-])([^>]{0,400}?)-->/g;
const ANY = "*";

/** Returns "LINE CODE" keys. Line 0 matches findings that have no line, and `ANY` matches every line or code. */
function parseSilences(text: string): Set<string> {
  const lineAt = lineFinder(text);
  const silences = new Set<string>();
  for (const { 0: comment, 1: wholeFile, 2: words = "", index } of text.matchAll(IGNORE_COMMENT)) {
    const line = lineAt(index);
    const isAlone = /(^|\n)[ \t]*$/.test(text.slice(Math.max(0, index - 40), index));
    const below = lineAt(index + comment.length) + 1;
    const coveredLines = wholeFile ? [ANY] : isAlone ? [0, line, below] : [line];
    // Text after a colon is the author's reason, not a code.
    const codes = words.replace(/:.*/s, "").match(/[\w-]+/g) ?? [ANY];
    for (const code of codes)
      for (const at of coveredLines) if (at !== 0 || code !== ANY) silences.add(`${at} ${code}`);
  }
  return silences;
}

const silencesByPath = memoize(({ documentsByPath }: ProjectMemory) =>
  cachedByText((path) => {
    // A finding about a memory folder is silenced in the folder's index.
    const document = documentsByPath.get(path) ?? documentsByPath.get(indexPath(path));
    const text = document?.text ?? withLineFeeds(readTextOrEmpty(path));
    return text.includes("<!--") && parseSilences(text);
  }),
);

export function isSilenced(
  memory: ProjectMemory,
  { code, path, line = 0 }: Pick<Finding, "code" | "path" | "line">,
): boolean {
  const silences = silencesByPath(memory)(path);
  return silences && [line, ANY].some((at) => silences.has(`${at} ${code}`) || silences.has(`${at} ${ANY}`));
}
