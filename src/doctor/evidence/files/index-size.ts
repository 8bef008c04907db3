// What the two checks of the size of MEMORY.md share.
import type { Draft } from "../../../changes/draft.ts";
import { foldIfNeeded } from "../../../notes/index/add-entries.ts";
import { INDEX_LIMITS } from "../../../notes/index/limits.ts";
import { parsePagePath } from "../../../notes/names.ts";
import { withCommas } from "../../../system/format.ts";
import type { Problem } from "../../check.ts";
import type { ProjectMemory } from "../../project-memory.ts";
import { readBlocks } from "./links.ts";

/** Describes a full or nearly full index. A repair can move entries, but moving prose needs judgement. */
export function describeIndexSize(memory: ProjectMemory, consequence: string): Problem[] {
  const { folder, context } = memory;
  if (!folder || !context.index) return [];
  const { path, lines, chars, cut } = context.index;
  const derived = { path, text: context.files.find((file) => file.path === path)?.content ?? "" };
  const blocks = readBlocks(memory.documentsByPath.get(path) ?? derived);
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
