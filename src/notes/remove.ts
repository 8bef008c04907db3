import type { Draft } from "../changes/draft.ts";
import { entryFor } from "./index/entries.ts";
import { type NewEntry, putEntries } from "./index/list.ts";
import { type IndexFile, readListings, targetsIn } from "./index/pages.ts";
import { rewriteLinking, unlist, withoutLinksTo } from "./index/unlist.ts";
import { indexPath } from "./names.ts";
import { readNoteAt } from "./read.ts";

/** A note may have been within reach only through the links of `lost` texts. Unless `kept` has the link too, it is listed. */
export async function keepLinkedInReach(draft: Draft, dir: string, lost: IndexFile[], kept = ""): Promise<void> {
  const still = new Set(lost.flatMap(({ path }) => targetsIn({ path, text: kept })));
  const linked = new Set(lost.flatMap(targetsIn).filter((target) => !still.has(target)));
  if (linked.size === 0 || !(await draft.exists(indexPath(dir)))) return;
  const listings = await readListings(draft, dir);
  const entries: NewEntry[] = [];
  for (const path of linked) {
    const read = !listings.has(path) && (await draft.exists(path)) && (await readNoteAt(draft.store, dir, path));
    if (read) entries.push({ path, text: entryFor(dir, path, read.note.description), type: read.note.type });
  }
  await putEntries(draft, dir, entries);
}

/** Deletes files from a memory folder, with their index entries and every other link to them. */
export async function removeNotes(draft: Draft, dir: string, paths: string[]): Promise<void> {
  const gone = new Set(paths);
  const lost: IndexFile[] = [];
  for (const path of gone) {
    lost.push({ path, text: (await draft.read(path)) ?? "" });
    await draft.write(path, null);
  }
  await unlist(draft, dir, gone);
  await rewriteLinking(draft, dir, (file, text) => withoutLinksTo(dir, file, text, gone));
  await keepLinkedInReach(
    draft,
    dir,
    lost.filter(({ path }) => path !== indexPath(dir)),
  );
}
