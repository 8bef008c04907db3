import type { Draft } from "../changes/draft.ts";
import { isInside } from "../system/paths.ts";
import { findLinkTargets } from "./index/pages.ts";
import { rewriteFilesWithLinks, withoutLinksTo } from "./index/rewrite-links.ts";
import { isNoteFile } from "./names.ts";

/**
 * After a change from the time `at` is taken back, removes the links that this would leave dead: those that were made
 * since to a note that now goes, and those that come back to a note that has since gone. Older dead links stay.
 */
export async function removeLinksBrokenByUndo(draft: Draft, dir: string, at: string): Promise<void> {
  const { store } = draft;
  const isNewer = async (path: string): Promise<boolean> =>
    (await store.history(dir, { path, limit: 1 })).some((change) => change.at >= at) ||
    (await store.drift(dir, [path])).length > 0;
  const plan = draft.plan().filter(({ path }) => isInside(dir, path));

  for (const { path, before, after } of plan) {
    const [had, gone] = [new Set(findLinkTargets({ path, text: before ?? "" })), new Set<string>()];
    for (const target of findLinkTargets({ path, text: after ?? "" })) {
      if (had.has(target) || !isNoteFile(dir, target)) continue;
      if (!(await draft.exists(target)) && !(await store.stat(target)) && (await isNewer(target))) gone.add(target);
    }
    if (after !== null && gone.size > 0) await draft.write(path, withoutLinksTo(dir, path, after, gone));
  }

  const going = new Set(plan.flatMap(({ path, after }) => (after === null && isNoteFile(dir, path) ? [path] : [])));
  const written = new Set(plan.map(({ path }) => path));
  if (going.size === 0) return;
  await rewriteFilesWithLinks(draft, dir, async (path, text) => {
    const mended = withoutLinksTo(dir, path, text, going);
    return mended !== text && !written.has(path) && (await isNewer(path)) ? mended : text;
  });
}
