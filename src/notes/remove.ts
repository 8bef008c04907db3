import type { Draft } from "../changes/draft.ts";
import { type NewEntry, putEntries } from "./index/add-entries.ts";
import { formatEntry, parseBlocks } from "./index/entries.ts";
import { findLinkTargets, readEntriesByTarget } from "./index/pages.ts";
import { removeFromIndex, rewriteFilesWithLinks, withoutLinksTo } from "./index/rewrite-links.ts";
import { indexPath, isIndexFile, isNoteFile } from "./names.ts";
import { readNoteAt } from "./read.ts";

/** Adds an entry for each of the `linked` notes that has none, so that no note becomes unreachable. */
export async function addMissingEntries(draft: Draft, dir: string, linked: string[]): Promise<void> {
  if (linked.length === 0 || !(await draft.exists(indexPath(dir)))) return;
  const entriesByTarget = await readEntriesByTarget(draft, dir);
  const entries: NewEntry[] = [];
  for (const path of new Set(linked)) {
    if (entriesByTarget.has(path) || !isNoteFile(dir, path) || !(await draft.exists(path))) continue;
    const read = await readNoteAt(draft.store, dir, path);
    if (read) entries.push({ path, text: formatEntry(dir, path, read.note.description), type: read.note.type });
  }
  await putEntries(draft, dir, entries);
}

function findDroppedTargets(draft: Draft, dir: string): string[] {
  const linkedFiles = (file: string, text: string | null): string[] =>
    parseBlocks(file, text ?? "").flatMap(({ links }) => links.map((link) => link.file));
  const changes = draft.plan().filter(({ path }) => isIndexFile(dir, path));
  const kept = new Set(changes.flatMap(({ path, after }) => linkedFiles(path, after)));
  return changes.flatMap(({ path, before }) => linkedFiles(path, before)).filter((file) => !kept.has(file));
}

/** Deletes files, their entries and all other links to them. `rewriteIndex` overrides how index files are rewritten. */
export async function removeNotes(
  draft: Draft,
  dir: string,
  paths: string[],
  rewriteIndex?: (file: string, text: string) => string,
): Promise<void> {
  const gone = new Set(paths);
  const linked: string[][] = [];
  for (const path of gone) {
    const text = (await draft.read(path)) ?? "";
    if (path !== indexPath(dir)) linked.push(findLinkTargets({ path, text }));
    await draft.write(path, null);
  }
  await removeFromIndex(draft, dir, gone, rewriteIndex);
  // A removed entry may have been the only link to another note.
  const dropped = findDroppedTargets(draft, dir).filter((file) => !gone.has(file));
  await rewriteFilesWithLinks(draft, dir, (file, text) => withoutLinksTo(dir, file, text, gone));
  await addMissingEntries(draft, dir, [...linked.flat(), ...dropped]);
}
