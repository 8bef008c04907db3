import { commit, commitIn, recordOutsideChanges } from "../changes/commit.ts";
import type { StoreReader } from "../changes/store.ts";
import { eraseFromHistory } from "./erase.ts";
import { keepWithinLimits } from "./index/list.ts";
import { isNoteFile, nameOf } from "./names.ts";
import type { Notebook } from "./notebook.ts";
import { findNote, findNotes, pathFor } from "./read.ts";
import { removeNotes } from "./remove.ts";

export interface Forgotten {
  notes: { name: string; path: string }[];
  /** Its id in the history. A note that is erased has none. */
  change?: string;
}

const named = (dir: string, paths: string[]): Forgotten["notes"] =>
  paths.map((path) => ({ name: nameOf(dir, path), path }));

export async function forget({ store, dir, actor }: Notebook, names: string[]): Promise<Forgotten> {
  const { result, change } = await commit(store, { folders: [dir], actor, action: "forget" }, async (draft) => {
    const paths = (await findNotes(draft.store, dir, names)).map(({ note }) => note.path);
    await removeNotes(draft, dir, paths);
    await keepWithinLimits(draft, dir);
    return paths;
  });
  return { notes: named(dir, result), change: change?.id };
}

/** The path of a note that is there, or of one that only the history still has. */
export async function pathOfAnyNote(store: StoreReader, dir: string, name: string): Promise<string> {
  const path = pathFor(dir, name);
  const isKnown = async (): Promise<boolean> =>
    (await store.history(dir, { path, limit: 1 })).length > 0 || (await store.drift(dir, [path])).length > 0;
  if (isNoteFile(dir, path) && (await isKnown())) return path;
  return (await findNote(store, dir, name)).note.path;
}

/** Forgets notes and erases them from the history; with `past`, every note that was forgotten earlier too. */
export function forgetForever(
  { store, dir, actor }: Notebook,
  names: string[],
  past = false,
): Promise<Forgotten & { erased: string[] }> {
  return store.write(async (transaction) => {
    const paths = new Set<string>();
    for (const name of names) paths.add(await pathOfAnyNote(transaction, dir, name));
    await recordOutsideChanges(transaction, dir);
    for (const { path } of past ? (await transaction.history(dir)).flatMap(({ files }) => files) : []) {
      if (isNoteFile(dir, path) && !(await transaction.stat(path))) paths.add(path);
    }
    const unrecorded = [...paths];
    await commitIn(transaction, { folders: [dir], actor, action: "forget", unrecorded }, async (draft) => {
      await removeNotes(draft, dir, unrecorded);
      await keepWithinLimits(draft, dir);
    });
    return { notes: named(dir, unrecorded), erased: await eraseFromHistory(transaction, dir, unrecorded) };
  });
}
