import type { Draft } from "../changes/draft.ts";
import { entryFor, parseBlocks } from "./index/entries.ts";
import { type NewEntry, putEntries } from "./index/list.ts";
import { type IndexFile, readIndexFiles, readListings, targetsIn } from "./index/pages.ts";
import { rewriteLinking, unlist, withoutLinksTo } from "./index/unlist.ts";
import { indexPath, isNoteFile } from "./names.ts";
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

/** The files that the index and its pages link to or name. */
async function namedInIndex(draft: Draft, dir: string): Promise<Set<string>> {
  const blocks = (await readIndexFiles(draft, dir)).flatMap(({ path, text }) => parseBlocks(path, text));
  return new Set(blocks.flatMap(({ links }) => links.map(({ file }) => file)));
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
  const named = await namedInIndex(draft, dir);
  await unlist(draft, dir, gone, fromIndex);
  // An entry that goes may have been the only one to name another note.
  for (const file of await namedInIndex(draft, dir)) named.delete(file);
  await rewriteLinking(draft, dir, (file, text) => withoutLinksTo(dir, file, text, gone));
  await listUnlisted(
    draft,
    dir,
    new Set([...lost.filter(({ path }) => path !== indexPath(dir)).flatMap(targetsIn), ...named]),
  );
}
