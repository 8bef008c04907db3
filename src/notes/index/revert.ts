import type { Draft } from "../../changes/draft.ts";
import type { FileDiff, Hunk } from "../../changes/store.ts";
import { withLineEnd } from "../../markdown/lines.ts";
import { findLinkDefinitions } from "../../markdown/links.ts";
import { indexPath, parsePagePath } from "../names.ts";
import { type NewEntry, putEntries } from "./add-entries.ts";
import { entryTarget, inlineReferences, parseBlocks } from "./entries.ts";
import { reinsertEntries } from "./insert-lines.ts";
import { isEmptyPage, readEntriesByTarget } from "./pages.ts";
import { removeFromIndex } from "./rewrite-links.ts";

/** Parses one side of each hunk. References are inlined, since the change may have removed their definitions. */
function parseHunkSide(side: "added" | "removed", dir: string, diffs: FileDiff[], index: string) {
  const sideText = (hunk: Hunk): string => withLineEnd(hunk[side].join(""), "\n");
  return diffs.flatMap(({ path, hunks }) => {
    const definitions = findLinkDefinitions([...hunks.map(sideText), index].join(""));
    return hunks.map((hunk) => ({
      hunk: path === indexPath(dir) ? hunk : undefined,
      blocks: parseBlocks(indexPath(dir), sideText(hunk), definitions)
        .filter((block) => !isEmptyPage(block.text) && block.links[0]?.form !== "definition")
        .map((block) => ({ path: entryTarget(block), text: inlineReferences(block) }))
        .filter((block) => !parsePagePath(dir, block.path ?? "")),
    }));
  });
}

/**
 * Restores the entries that a change removed, after later changes have shifted the index's lines. Entries that it only
 * moved stay where they are. Returns false, and does nothing, if the change also removed other lines.
 */
export async function revertEntries(draft: Draft, dir: string, diffs: FileDiff[]): Promise<boolean> {
  const file = indexPath(dir);
  const [index, entriesByTarget] = [(await draft.read(file)) ?? "", await readEntriesByTarget(draft, dir)];
  const added = new Set(
    parseHunkSide("added", dir, diffs, index).flatMap(({ blocks }) => blocks.map(({ text }) => text)),
  );
  const groups: { hunk?: Hunk; entries: NewEntry[] }[] = [];
  for (const { hunk, blocks } of parseHunkSide("removed", dir, diffs, index)) {
    const entries: NewEntry[] = [];
    for (const { path, text } of blocks.filter((block) => !added.has(block.text))) {
      if (!path) return false;
      // An entry that someone has written since the change is a later edit, and stays.
      const now = entriesByTarget.get(path)?.block;
      const isRewritten = now && entryTarget(now) && !added.has(withLineEnd(inlineReferences(now), "\n"));
      if (!isRewritten && (await draft.exists(path))) entries.push({ path, text });
    }
    if (entries.length > 0) groups.push({ hunk, entries });
  }
  await removeFromIndex(draft, dir, new Set(groups.flatMap(({ entries }) => entries.map(({ path }) => path))));
  const unplaced: NewEntry[] = [];
  for (const { hunk, entries } of groups) {
    const now = await draft.read(file);
    const placed = hunk && now && reinsertEntries(file, now, entries.map(({ text }) => text).join(""), hunk);
    if (placed) await draft.write(file, placed);
    else unplaced.push(...entries);
  }
  await putEntries(draft, dir, unplaced);
  return true;
}
