// Notes seldom change, so a folder's digest spares most searches the reading of every path and version in the cache.
// It holds a mark of the listing that the cache agreed with, and the few numbers that the ranker needs of each note.
import { fingerprint } from "../changes/fingerprint.ts";
import type { StoredFile } from "../changes/store.ts";
import type { NoteIndex } from "./note-index.ts";
import type { Sized } from "./text-index.ts";

export const markOf = (dir: string, files: StoredFile[]): string =>
  fingerprint(files.map(({ path, version }) => path.slice(dir.length) + version).join());

export const storedMark = ({ db }: NoteIndex, dir: string): string | undefined =>
  db.get<{ mark: string }>("SELECT mark FROM digests WHERE scope = ?", dir)?.mark;

/** Every write that changes a folder's notes calls this. */
export function dropDigest({ db, memo }: NoteIndex, dir: string): void {
  db.run("DELETE FROM digests WHERE scope = ?", dir);
  memo.delete(`sizes ${dir}`);
}

/** Stores the digest, if the cache holds exactly `files`. */
export function saveDigest(index: NoteIndex, dir: string, files: StoredFile[], mark: string): void {
  const versions = new Map(files.map(({ path, version }) => [path, version]));
  index.write(() => {
    const docs = index.docs(dir);
    if (docs.length !== files.length || docs.some(({ key, version }) => versions.get(key) !== version)) return;
    const sizes = docs.map(({ id, length, passages, last }) => [id, length, passages, last].join());
    index.db.run("REPLACE INTO digests VALUES (?, ?, ?)", dir, mark, `[${sizes}]`);
  });
}

export function notesIn(index: NoteIndex, dir: string): Sized[] {
  const known = index.memo.get(`sizes ${dir}`) as Sized[] | undefined;
  if (known) return known;
  const row = index.db.get<{ sizes: string }>("SELECT sizes FROM digests WHERE scope = ?", dir);
  if (!row) return index.docs(dir);
  const values = JSON.parse(row.sizes);
  const notes: Sized[] = [];
  for (let i = 0; i < values.length; i += 4) {
    notes.push({
      id: values[i],
      length: values[i + 1],
      passages: values[i + 2],
      first: values[i + 3],
      last: values[i + 3],
    });
  }
  index.memo.set(`sizes ${dir}`, notes);
  return notes;
}
