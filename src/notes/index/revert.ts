import type { FileDiff } from "../../changes/diff.ts";
import type { Draft } from "../../changes/draft.ts";
import { withLineEnd } from "../../markdown/lines.ts";
import { indexPath, pageAt } from "../names.ts";
import { type Block, parseBlocks, subjectOf } from "./entries.ts";
import { type NewEntry, putEntries } from "./list.ts";
import { isEmptyPage } from "./pages.ts";
import { unlist } from "./unlist.ts";

function blocksOn(side: "added" | "removed", dir: string, diffs: FileDiff[]): Block[] {
  const texts = diffs.flatMap(({ hunks }) => hunks.map((hunk) => withLineEnd(hunk[side].join(""), "\n")));
  return texts
    .flatMap((text) => parseBlocks(indexPath(dir), text))
    .filter((block) => !isEmptyPage(block.text) && !pageAt(dir, subjectOf(block) ?? ""));
}

/**
 * Puts back the entries that a change took out of the index, for when later changes have moved lines about. Entries
 * that it only moved stay where they are. Returns false, having done nothing, if it changed more than entries.
 */
export async function revertEntries(draft: Draft, dir: string, diffs: FileDiff[]): Promise<boolean> {
  const added = new Set(blocksOn("added", dir, diffs).map(({ text }) => text));
  const entries: NewEntry[] = [];
  for (const block of blocksOn("removed", dir, diffs).filter(({ text }) => !added.has(text))) {
    const path = subjectOf(block);
    if (!path) return false;
    if (await draft.exists(path)) entries.push({ path, text: block.text });
  }
  await unlist(draft, dir, new Set(entries.map(({ path }) => path)));
  await putEntries(draft, dir, entries);
  return true;
}
