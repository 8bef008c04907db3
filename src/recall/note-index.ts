// Keeps the notes' cache in step with a store.
import type { Store, StoredFile } from "../changes/store.ts";
import type { Note } from "../notes/format.ts";
import { causeOf } from "../system/errors.ts";
import type { Caches } from "./caches.ts";
import { CHARS_A_WRITE, type Doc, type Passage, type TextIndex } from "./text-index.ts";

export type NoteIndex = TextIndex<Doc, Note>;

/** A file's times move in ticks, so one that is this fresh may change again and keep its version. */
const TICK_MS = 20;

export interface Shelf {
  store: Store;
  dir: string;
}

export interface ReadNote {
  note: Note;
  passages: Passage[];
}

function write(index: NoteIndex, dir: string, read: [StoredFile, ReadNote][], gone: string[]): void {
  if (read.length + gone.length === 0) return;
  index.write(() => {
    index.remove([...gone, ...read.map(([{ path }]) => path)].flatMap((key) => index.find(key) ?? []));
    for (const [{ path, version }, { note, passages }] of read) {
      const time = Date.parse(note.modified);
      index.save({ key: path, scope: dir, version, length: 0, passages: 0, first: time, last: time }, note, passages);
    }
  });
}

async function refresh(index: NoteIndex, { store, dir }: Shelf): Promise<string[]> {
  const listing = await store.changes(dir, index.memo.get(`cursor ${dir}`) as string | undefined);
  const listedAt = Date.now();
  const problems: string[] = [];
  if (!listing.complete && listing.files.length + listing.removed.length === 0) return problems;
  const known = new Map<string, string>();
  for (const { key, version } of index.docs(dir)) known.set(key, version);
  const changed = listing.files.filter(({ path, version }) => {
    const isSame = known.get(path) === version;
    known.delete(path);
    return !isSame;
  });
  const gone = listing.complete ? [...known.keys()] : [...listing.removed];

  let read: [StoredFile, ReadNote][] = [];
  let chars = 0;
  const { readNote } = changed.length > 0 ? await import("./read-note.ts") : { readNote: undefined };
  for (const file of changed) {
    const text = await store.read(file.path).catch((error) => void problems.push(causeOf(error)));
    if (typeof text !== "string" || !readNote) {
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
  if (problems.length === 0) index.memo.set(`cursor ${dir}`, listing.cursor);
  return problems;
}

/** Brings each shelf's notes up to date. Returns why any could not be read. */
export async function refreshShelves(caches: Caches, index: NoteIndex, shelves: Shelf[]): Promise<string[]> {
  async function scan(): Promise<string[]> {
    const problems: string[] = [];
    for (const shelf of shelves) problems.push(...(await refresh(index, shelf)));
    return problems;
  }
  return caches.isElsewhere
    ? scan()
    : caches.unlessQuiet(
        index,
        shelves.map(({ dir }) => dir),
        "",
        scan,
      );
}
