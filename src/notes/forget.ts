import { commitToFolder } from "../changes/commit.ts";
import type { NoteFolder } from "./folder.ts";
import { foldIfNeeded } from "./index/add-entries.ts";
import { noteName } from "./names.ts";
import { findNotes } from "./read.ts";
import { removeNotes } from "./remove.ts";

export interface Forgotten {
  notes: { name: string; path: string }[];
  /** The id of the change in the history. An erased note has none. */
  change?: string;
}

export const withNames = (dir: string, paths: string[]): Forgotten["notes"] =>
  paths.map((path) => ({ name: noteName(dir, path), path }));

export function forget(folder: NoteFolder, names: string[]): Promise<Forgotten> {
  const { dir } = folder;
  return commitToFolder(folder, "forget", async (draft) => {
    const paths = (await findNotes(draft.store, dir, names)).map(({ note }) => note.path);
    await removeNotes(draft, dir, paths);
    await foldIfNeeded(draft, dir);
    return { notes: withNames(dir, paths) };
  });
}
