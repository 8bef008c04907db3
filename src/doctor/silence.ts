// <!-- carryover-ignore CODE… --> silences its own line and the next; <!-- carryover-ignore-file CODE… --> its file.
import { lineFinder } from "../markdown/lines.ts";
import { indexPath } from "../notes/names.ts";
import { cachedByText } from "../system/collections.ts";
import { readTextOrEmpty } from "../system/files.ts";
import type { Finding } from "./check.ts";
import { memoize, type ProjectMemory } from "./project-memory.ts";

const MARK = /<!--\s{0,8}carryover-ignore(-file)?(?![\w-])([^>]{0,400}?)-->/g;
const ANY = "*";

/** Each silence as `line code`. Line 0 stands for the file, and `ANY` for any line or code. */
function silencesIn(text: string): Set<string> {
  const lineAt = lineFinder(text);
  const silences = new Set<string>();
  for (const { 0: mark, 1: wholeFile, 2: words = "", index } of text.matchAll(MARK)) {
    const line = lineAt(index);
    const isAlone = /(^|\n)[ \t]*$/.test(text.slice(Math.max(0, index - 40), index));
    const below = lineAt(index + mark.length) + 1;
    const places = wholeFile ? [ANY] : isAlone ? [0, line, below] : [line];
    // What follows a colon is the writer's reason.
    const codes = words.replace(/:.*/s, "").match(/[\w-]+/g) ?? [ANY];
    for (const code of codes)
      for (const place of places) if (place !== 0 || code !== ANY) silences.add(`${place} ${code}`);
  }
  return silences;
}

const silencesByPath = memoize(({ documentsByPath }: ProjectMemory) =>
  cachedByText((path) => {
    // A finding about a memory folder stands in its index.
    const document = documentsByPath.get(path) ?? documentsByPath.get(indexPath(path));
    return silencesIn(document?.text ?? readTextOrEmpty(path));
  }),
);

export function isSilenced(
  subject: ProjectMemory,
  { code, path, line = 0 }: Pick<Finding, "code" | "path" | "line">,
): boolean {
  const silences = silencesByPath(subject)(path);
  return [line, ANY].some((place) => silences.has(`${place} ${code}`) || silences.has(`${place} ${ANY}`));
}
