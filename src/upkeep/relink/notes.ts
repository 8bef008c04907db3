import path from "node:path";
import type { Draft } from "../../changes/draft.ts";
import type { Change, Transaction } from "../../changes/store.ts";
import { appendLines } from "../../markdown/lines.ts";
import { foldIfNeeded } from "../../notes/index/add-entries.ts";
import { draftMove } from "../../notes/move.ts";
import { indexPath } from "../../notes/names.ts";
import { readNotes } from "../../notes/read.ts";
import { resolveInside } from "../../notes/resolve-path.ts";
import { isInside } from "../../system/paths.ts";

/** An old path and a new path. It is a pair because the progress file stores it that way. */
export type PathMove = [string, string];

/** Returns the path that `file` has after the move. */
export const movedPath = (file: string, [from, to]: PathMove): string =>
  isInside(from, file) ? path.join(to, path.relative(from, file)) : file;

/** Drafts the move of one memory folder into another. Returns each note's new path. */
export async function draftFolderMerge(draft: Draft, [from, to]: PathMove): Promise<Map<string, string>> {
  const notes = await readNotes(draft.store, from);
  if ((await draft.store.changes(to)).files.length === 0) {
    // There is nothing to merge with, so every file moves unchanged.
    for (const { path: file } of (await draft.store.changes(from)).files) {
      await draft.write(resolveInside(to, path.relative(from, file)), await draft.read(file));
      await draft.write(file, null, from);
    }
    return new Map(notes.map(({ note }) => [note.path, movedPath(note.path, [from, to])]));
  }

  const moved = await draftMove(draft, from, to, notes);
  // The entries moved with their notes. Any prose left in the old index is memory too, so move it as well.
  const rest = (await draft.read(indexPath(from)))?.replace(/^\uFEFF/, "").trim() ?? "";
  const index = (await draft.read(indexPath(to))) ?? "";
  if (/^(?!#)[ \t]*\S/m.test(rest) && !index.includes(rest)) {
    await draft.write(indexPath(to), appendLines(index, `\n${rest}`));
    await foldIfNeeded(draft, to);
  }
  await draft.write(indexPath(from), null, from);
  return new Map(notes.map(({ note }, i) => [note.path, moved.notes[i]?.path ?? note.path]));
}

/** Moves the earlier changes into the new folder's history, updating the path of each file. */
export async function moveHistory(
  transaction: Transaction,
  changes: Change[],
  { folders, roots, places }: { folders: PathMove; roots: PathMove; places: Map<string, string> },
): Promise<void> {
  const moved = changes.flatMap((change) => {
    const files = change.files.map((diff) => {
      if (diff.folder !== folders[0]) return diff;
      const newPath = places.get(diff.path) ?? movedPath(diff.path, isInside(diff.folder, diff.path) ? folders : roots);
      return { ...diff, folder: folders[1], path: newPath, madeFolder: undefined };
    });
    // Drop a past move between the two folders, since it would now move a file onto itself.
    return new Set(files.map((diff) => diff.path)).size === files.length ? { ...change, files } : [];
  });
  if (moved.length > 0) await transaction.rewrite(moved, []);
}
