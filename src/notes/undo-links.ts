import type { Draft } from "../changes/draft.ts";
import { isInside } from "../system/paths.ts";
import { findLinkTargets } from "./index/pages.ts";
import { rewriteFilesWithLinks, withoutLinksTo } from "./index/rewrite-links.ts";
import { isNoteFile } from "./names.ts";

/**
 * Removes the links that undoing a change from the time `at` would leave dead: newer links to a note that the undo
 * deletes, and restored links to a note that has since been deleted. Links that were already dead stay.
 */
export async function removeLinksBrokenByUndo(draft: Draft, dir: string, at: string): Promise<void> {
  const { store } = draft;
  const isNewer = async (path: string): Promise<boolean> =>
    (await store.history(dir, { path, limit: 1 })).some((change) => change.at >= at) ||
    (await store.drift(dir, [path])).length > 0;
  const plan = draft.plan().filter(({ path }) => isInside(dir, path));

  for (const { path, before, after } of plan) {
    const [linkedBefore, gone] = [new Set(findLinkTargets({ path, text: before ?? "" })), new Set<string>()];
    for (const target of findLinkTargets({ path, text: after ?? "" })) {
      if (linkedBefore.has(target) || !isNoteFile(dir, target)) continue;
      if (!(await draft.exists(target)) && !(await store.stat(target)) && (await isNewer(target))) gone.add(target);
    }
    if (after !== null && gone.size > 0) await draft.write(path, withoutLinksTo(dir, path, after, gone));
  }

  const deleted = new Set(plan.flatMap(({ path, after }) => (after === null && isNoteFile(dir, path) ? [path] : [])));
  const written = new Set(plan.map(({ path }) => path));
  if (deleted.size === 0) return;
  await rewriteFilesWithLinks(draft, dir, async (path, text) => {
    const repaired = withoutLinksTo(dir, path, text, deleted);
    return repaired !== text && !written.has(path) && (await isNewer(path)) ? repaired : text;
  });
}
