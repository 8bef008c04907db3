// Notes seldom change, so a folder's digest spares most searches the reading of every path and version in the cache.
// It holds a mark of the listing that the cache agreed with, and the few numbers that the ranker needs of each note.
import type { StoredFile } from "../changes/store.ts";
import type { NoteIndex } from "./caches.ts";
import type { Sized } from "./text-index.ts";

/** The listing as it is: joining and comparing texts is native work, and far quicker than hashing them. */
export const markOf = (dir: string, files: StoredFile[]): string =>
  `${files.map(({ version }) => version).join()}/${files.map(({ path }) => path.slice(dir.length)).join("")}`;

export const isMarked = ({ db }: NoteIndex, dir: string, mark: string): boolean =>
  db.get("SELECT 1 FROM digests WHERE scope = ? AND mark = ?", dir, mark) !== undefined;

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
    index.db.run("REPLACE INTO digests (scope, mark, sizes) VALUES (?, ?, ?)", dir, mark, `[${sizes}]`);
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
