// Helpers for the checks of MEMORY.md: its entries, its links and its size.
import type { Draft } from "../../changes/draft.ts";
import { foldIfNeeded } from "../../notes/index/add-entries.ts";
import { parseBlocks } from "../../notes/index/entries.ts";
import { INDEX_LIMITS } from "../../notes/index/limits.ts";
import { findUnreachableNotes } from "../../notes/index/unreachable.ts";
import { parsePagePath } from "../../notes/names.ts";
import { withCommas } from "../../system/format.ts";
import type { Problem } from "../check.ts";
import type { Document } from "../document.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";

export const readBlocks = memoize(({ path, text }: Pick<Document, "path" | "text">) => parseBlocks(path, text));

export const traceIndexLinks = memoize(async ({ folder, indexes, notes, unread }: ProjectMemory): Promise<string[]> => {
  const files = [...indexes, ...notes, ...unread.map(({ path }) => ({ path, text: "" }))];
  return findUnreachableNotes(folder?.dir ?? "", new Map(files.map(({ path, text }) => [path, text])));
});

/**
 * Describes an index that is too large or nearly so. It is repairable only if it has entries to move, since moving
 * prose needs judgement.
 */
export function describeIndexSize(subject: ProjectMemory, consequence: string): Problem[] {
  const { folder, context } = subject;
  if (!folder || !context.index) return [];
  const { path, lines, chars, cut } = context.index;
  const derived = { path, text: context.files.find((file) => file.path === path)?.content ?? "" };
  const blocks = readBlocks(subject.documentsByPath.get(path) ?? derived);
  const repairable = blocks.some(
    ({ isEntry, targets }) => isEntry && !targets.some((to) => parsePagePath(folder.dir, to)),
  );
  const size = `${withCommas(lines)} of ${INDEX_LIMITS.lines} lines and ${withCommas(chars)} of ${withCommas(INDEX_LIMITS.chars)} characters`;
  const fix = repairable
    ? "Move older entries to index pages that MEMORY.md links to."
    : "Move its text into notes, and keep one line for each note.";
  return [{ path, ...(cut && { line: cut.line }), message: `The index has ${size}. ${consequence}`, fix, repairable }];
}

export async function foldIndex(draft: Draft, _: Problem[], { folder }: ProjectMemory): Promise<void> {
  if (folder) await foldIfNeeded(draft, folder.dir);
}
