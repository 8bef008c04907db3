// Keeps the notes' cache in step with a store.
import type { StoredFile } from "../changes/store.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { causeOf } from "../system/errors.ts";
import type { Caches, NoteIndex } from "./caches.ts";
import { dropDigest, isMarked, markOf, notesIn, saveDigest } from "./digest.ts";
import type { ReadNote } from "./read-note.ts";
import { CHARS_A_WRITE, type Sized } from "./text-index.ts";

/** A file's times move in ticks, so one that is this fresh may change again and keep its version. */
const TICK_MS = 20;

function write(index: NoteIndex, dir: string, read: [StoredFile, ReadNote][], gone: string[]): void {
  if (read.length + gone.length === 0) return;
  index.write(() => {
    dropDigest(index, dir);
    index.remove(index.findAll([...gone, ...read.map(([{ path }]) => path)]));
    for (const [{ path, version }, { note, passages }] of read) {
      const time = Date.parse(note.modified);
      index.save({ key: path, scope: dir, version, length: 0, passages: 0, first: time, last: time }, note, passages);
    }
  });
}

/** Reads `changed` into the cache and takes `gone` out. Returns why any could not be read. */
async function update(index: NoteIndex, { store, dir }: NoteFolder, changed: StoredFile[], gone: string[]) {
  const listedAt = Date.now();
  const { readNote } = await import("./read-note.ts");
  const problems: string[] = [];
  let read: [StoredFile, ReadNote][] = [];
  let chars = 0;
  for (const file of changed) {
    const text = file.text ?? (await store.read(file.path).catch((error) => void problems.push(causeOf(error))));
    if (typeof text !== "string") {
      if (index.find(file.path)) gone.push(file.path);
      continue;
    }
    const isSettled = Math.abs(listedAt - Date.parse(file.modified)) > TICK_MS;
    read.push([isSettled ? file : { ...file, version: "" }, await readNote(dir, file, text)]);
    chars += text.length;
    if (chars < CHARS_A_WRITE) continue;
    write(index, dir, read, []);
    [read, chars] = [[], 0];
  }
  write(index, dir, read, gone);
  return problems;
}

async function refresh(index: NoteIndex, folder: NoteFolder): Promise<string[]> {
  const { store, dir } = folder;
  const { files, removed, complete, cursor } = await store.changes(
    dir,
    index.memo.get(`cursor ${dir}`) as string | undefined,
  );
  const mark = complete && files.length > 0 ? markOf(dir, files) : undefined;
  let problems: string[] = [];
  if (!mark || !isMarked(index, dir, mark)) {
    const known = new Map(complete ? index.docs(dir).map(({ key, version }) => [key, version]) : []);
    const changed = files.filter(({ path, version }) => known.get(path) !== version);
    for (const { path } of files) known.delete(path);
    const gone = complete ? [...known.keys()] : [...removed];
    if (changed.length + gone.length > 0) problems = await update(index, folder, changed, gone);
    if (mark && problems.length === 0) saveDigest(index, dir, files, mark);
  }
  if (problems.length === 0) index.memo.set(`cursor ${dir}`, cursor);
  return problems;
}

/** Brings each folder's notes up to date. Returns why any could not be read. */
export async function refreshFolders(caches: Caches, index: NoteIndex, folders: NoteFolder[]): Promise<string[]> {
  async function scan(): Promise<string[]> {
    const problems: string[] = [];
    for (const folder of folders) problems.push(...(await refresh(index, folder)));
    return problems;
  }
  return caches.isElsewhere
    ? scan()
    : caches.unlessQuiet(
        index,
        folders.map(({ dir }) => dir),
        "",
        scan,
      );
}

/** The notes in `folders` that have any text to search. */
export const listNoteStats = (index: NoteIndex, folders: NoteFolder[]): Sized[] =>
  ([] as Sized[]).concat(...folders.map(({ dir }) => notesIn(index, dir))).filter((doc) => doc.passages > 0);
