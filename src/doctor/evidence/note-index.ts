// The index: its entries, where its links lead, and its size.
import type { Draft } from "../../changes/draft.ts";
import { parseBlocks } from "../../notes/index/entries.ts";
import { keepWithinLimits } from "../../notes/index/list.ts";
import { traceLinks } from "../../notes/index/reach.ts";
import { INDEX_LIMITS } from "../../notes/index-limits.ts";
import { pageAt } from "../../notes/names.ts";
import { withCommas } from "../../system/words.ts";
import type { Problem } from "../check.ts";
import type { Document } from "../document.ts";
import { type Subject, shared } from "../subject.ts";

export const blocksOf = shared(({ path, text }: Pick<Document, "path" | "text">) => parseBlocks(path, text));

export const linksOf = shared(async ({ folder, indexes, notes, unread }: Subject): Promise<string[]> => {
  const files = [...indexes, ...notes, ...unread.map(({ path }) => ({ path, text: "" }))];
  return traceLinks(folder?.dir ?? "", new Map(files.map(({ path, text }) => [path, text])));
});

/** A finding about the size of the index. Only entries can be moved without judgement. */
export function sizeProblem(subject: Subject, consequence: string): Problem[] {
  const { folder, context } = subject;
  if (!folder || !context.index) return [];
  const { path, lines, chars, cut } = context.index;
  const derived = { path, text: context.files.find((file) => file.path === path)?.content ?? "" };
  const blocks = blocksOf(subject.documentsByPath.get(path) ?? derived);
  const repairable = blocks.some(({ isEntry, targets }) => isEntry && !targets.some((to) => pageAt(folder.dir, to)));
  const size = `${withCommas(lines)} of ${INDEX_LIMITS.lines} lines and ${withCommas(chars)} of ${withCommas(INDEX_LIMITS.chars)} characters`;
  const fix = repairable
    ? "Move older entries to further pages that the index links to."
    : "Move its text into notes, and keep one line for each.";
  return [{ path, ...(cut && { line: cut.line }), message: `The index has ${size}. ${consequence}`, fix, repairable }];
}

export async function foldIndex(draft: Draft, _: Problem[], { folder }: Subject): Promise<void> {
  if (folder) await keepWithinLimits(draft, folder.dir);
}
