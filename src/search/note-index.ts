// Keeps the search index of notes up to date with the memory folders.
import type { StoredFile } from "../changes/store.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { errorMessage } from "../system/errors.ts";
import type { ReportProgress } from "../system/progress.ts";
import type { Caches, NoteIndex } from "./caches.ts";
import { digestMatches, dropDigest, formatListing, readFolderStats, saveDigest } from "./digest.ts";
import type { IndexableNote } from "./indexable-note.ts";
import type { DocStats } from "./text-index.ts";

/** Roughly how much text goes into one transaction. */
const CHARS_PER_WRITE = 3_000_000;
const MANY_NOTES = 100;
const NEWEST_NOTES = 10;
/** File times have limited resolution, so a file this new can change again without getting a new version. */
const FILE_TIME_RESOLUTION_MS = 20;

function writeBatch(index: NoteIndex, dir: string, batch: [StoredFile, IndexableNote][], removed: string[]): void {
  if (batch.length + removed.length === 0) return;
  index.write(() => {
    dropDigest(index, dir);
    index.remove(index.findAll([...removed, ...batch.map(([{ path }]) => path)]));
    for (const [{ path, version }, { note, passages }] of batch) {
      const time = Date.parse(note.modified);
      index.save({ key: path, scope: dir, version, length: 0, passages: 0, first: time, last: time }, note, passages);
    }
  });
}

async function indexChanges(
  index: NoteIndex,
  folder: NoteFolder,
  changed: StoredFile[],
  removed: string[],
  onProgress?: ReportProgress,
) {
  const { store, dir } = folder;
  const listedAt = Date.now();
  const { toIndexableNote } = await import("./indexable-note.ts");
  const problems: string[] = [];
  const batch: [StoredFile, IndexableNote][] = [];
  let chars = 0;
  for (const [done, file] of changed.entries()) {
    onProgress?.({ task: "index-notes", done, total: changed.length });
    const text = file.text ?? (await store.read(file.path).catch((error) => void problems.push(errorMessage(error))));
    if (typeof text !== "string") {
      if (index.find(file.path)) removed.push(file.path);
      continue;
    }
    // An empty version makes the next search read the file again.
    const isStable = Math.abs(listedAt - Date.parse(file.modified)) > FILE_TIME_RESOLUTION_MS;
    batch.push([isStable ? file : { ...file, version: "" }, await toIndexableNote(folder, file, text)]);
    chars += text.length;
    if (chars < CHARS_PER_WRITE) continue;
    writeBatch(index, dir, batch.splice(0), []);
    chars = 0;
  }
  writeBatch(index, dir, batch, removed);
  return problems;
}

async function refreshFolder(
  index: NoteIndex,
  folder: NoteFolder,
  { indexNotesElsewhere: elsewhere, onCacheProgress }: Partial<Caches> = {},
): Promise<string[]> {
  const { store, dir } = folder;
  const lastCursor = index.memo.get(`cursor ${dir}`) as string | undefined;
  const { files, removed, complete, cursor } = await store.changes(dir, lastCursor);
  const listing = complete && files.length > 0 ? formatListing(dir, files) : undefined;
  let problems: string[] = [];
  if (!listing || !digestMatches(index, dir, listing)) {
    const indexed = new Map(complete ? index.docs(dir).map(({ key, version }) => [key, version]) : []);
    const changed = files.filter(({ path, version }) => indexed.get(path) !== version);
    for (const { path } of files) indexed.delete(path);
    const missing = complete ? [...indexed.keys()] : [...removed];
    if (elsewhere && changed.length + missing.length > MANY_NOTES) {
      // The caller may not wait for the other process, and must still find a note that was saved a moment ago.
      const newest = new Set(files.toSorted((a, b) => (a.modified < b.modified ? 1 : -1)).slice(0, NEWEST_NOTES));
      await indexChanges(
        index,
        folder,
        changed.filter((file) => newest.has(file)),
        [],
      );
      await elsewhere();
      index.dropStaleMemos();
      return refreshFolder(index, folder);
    }
    if (changed.length + missing.length > 0)
      problems = await indexChanges(index, folder, changed, missing, onCacheProgress);
    if (listing && problems.length === 0) saveDigest(index, dir, files, listing);
  }
  if (problems.length === 0) index.memo.set(`cursor ${dir}`, cursor);
  return problems;
}

/** Indexes the notes that have changed. Returns a message for each note that could not be read. */
export async function refreshFolders(caches: Caches, index: NoteIndex, folders: NoteFolder[]): Promise<string[]> {
  async function scan(): Promise<string[]> {
    const problems: string[] = [];
    for (const folder of folders) problems.push(...(await refreshFolder(index, folder, caches)));
    return problems;
  }
  const dirs = folders.map(({ dir }) => dir);
  return caches.hasCustomStore ? scan() : caches.rescanIfChanged(index, dirs, "", scan);
}

/** The notes in `folders` that have any text to search and were modified at `since` or later. */
export function listNoteStats(index: NoteIndex, folders: NoteFolder[], since = -Infinity): DocStats[] {
  const lists = folders.map(({ dir }) => readFolderStats(index, dir)).filter((list) => list.length > 0);
  // Returning the same array while nothing has changed lets the ranker reuse its summary of it.
  const last = index.memo.get("listed") as { lists: DocStats[][]; since: number; docs: DocStats[] } | undefined;
  if (last?.since === since && last.lists.length === lists.length && lists.every((list, i) => list === last.lists[i]))
    return last.docs;
  // `concat` is several times faster than `flatMap` on long arrays.
  const docs = ([] as DocStats[]).concat(...lists).filter((doc) => doc.passages > 0 && doc.last >= since);
  index.memo.set("listed", { lists, since, docs });
  return docs;
}
