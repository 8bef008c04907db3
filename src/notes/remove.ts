import type { Draft } from "../changes/draft.ts";
import { entryFor, parseBlocks } from "./index/entries.ts";
import { type NewEntry, putEntries } from "./index/list.ts";
import { type IndexFile, readListings, targetsIn } from "./index/pages.ts";
import { rewriteLinking, unlist, withoutLinksTo } from "./index/unlist.ts";
import { indexPath, isIndexFile, isNoteFile } from "./names.ts";
import { readNoteAt } from "./read.ts";

async function listUnlisted(draft: Draft, dir: string, linked: Set<string>): Promise<void> {
  if (linked.size === 0 || !(await draft.exists(indexPath(dir)))) return;
  const listings = await readListings(draft, dir);
  const entries: NewEntry[] = [];
  for (const path of linked) {
    const read =
      !listings.has(path) &&
      isNoteFile(dir, path) &&
      (await draft.exists(path)) &&
      (await readNoteAt(draft.store, dir, path));
    if (read) entries.push({ path, text: entryFor(dir, path, read.note.description), type: read.note.type });
  }
  await putEntries(draft, dir, entries);
}

/** A note may have been within reach only through the links of `lost` texts. Unless `kept` has the link too, it is listed. */
export async function keepLinkedInReach(draft: Draft, dir: string, lost: IndexFile[], kept = ""): Promise<void> {
  const still = new Set(lost.flatMap(({ path }) => targetsIn({ path, text: kept })));
  await listUnlisted(draft, dir, new Set(lost.flatMap(targetsIn).filter((target) => !still.has(target))));
}

/** The files that the draft's changes to the index no longer link to or name. */
function droppedFromIndex(draft: Draft, dir: string): string[] {
  const namedIn = (file: string, text: string | null): string[] =>
    parseBlocks(file, text ?? "").flatMap(({ links }) => links.map((link) => link.file));
  const changes = draft.plan().filter(({ path }) => isIndexFile(dir, path));
  const kept = new Set(changes.flatMap(({ path, after }) => namedIn(path, after)));
  return changes.flatMap(({ path, before }) => namedIn(path, before)).filter((file) => !kept.has(file));
}

/** Deletes files from a memory folder, with their entries and every other link to them. `fromIndex` rewrites each index file. */
export async function removeNotes(
  draft: Draft,
  dir: string,
  paths: string[],
  fromIndex?: (file: string, text: string) => string,
): Promise<void> {
  const gone = new Set(paths);
  const lost: IndexFile[] = [];
  for (const path of gone) {
    lost.push({ path, text: (await draft.read(path)) ?? "" });
    await draft.write(path, null);
  }
  await unlist(draft, dir, gone, fromIndex);
  // An entry that goes may have been the only one to name another note.
  const named = droppedFromIndex(draft, dir).filter((file) => !gone.has(file));
  await rewriteLinking(draft, dir, (file, text) => withoutLinksTo(dir, file, text, gone));
  await listUnlisted(
    draft,
    dir,
    new Set([...lost.filter(({ path }) => path !== indexPath(dir)).flatMap(targetsIn), ...named]),
  );
}
