// Decides what both sides started from. Whatever is left out of the base cannot be deleted by a merge.
import { OUTSIDE } from "../changes/commit.ts";
import { fingerprint } from "../changes/fingerprint.ts";
import type { StoreReader } from "../changes/store.ts";
import { isNoteFile } from "../notes/names.ts";
import { keyOf, type Link } from "./link.ts";
import type { Texts } from "./portable.ts";

/**
 * The files of `past`, the commit last synced, that this folder took in. Where the remote has lost that commit, it is
 * the files of `theirs` that are still as they were then.
 */
export function baseOf(dir: string, seen: Record<string, string>, past: Texts | undefined, theirs: Texts): Texts {
  const wasSeen = ([file, text]: [string, string]): boolean =>
    (past && !isNoteFile(dir, file)) || seen[keyOf(dir, file)] === fingerprint(text);
  return new Map([...(past ?? theirs)].filter(wasSeen));
}

/** Where no note of `base` is left in the folder, those that nobody asked carryover to remove. They were lost. */
export async function lostNotes(store: StoreReader, link: Link, base: Texts, ours: Texts): Promise<string[]> {
  const { dir, lastSuccess = "" } = link;
  const notes = [...base.keys()].filter((file) => isNoteFile(dir, file));
  const missing = notes.filter((file) => !ours.has(file));
  if (missing.length === 0) return [];
  const changesTo = async (path: string) =>
    (await store.history(dir, { path })).map((change) => ({
      ...change,
      kind: change.files.find((diff) => diff.path === path)?.kind,
    }));
  for (const file of notes.filter((note) => ours.has(note))) {
    if (ours.get(file) === base.get(file)) return [];
    // One that was saved afresh under an old name is no survivor.
    const isAfresh = (await changesTo(file)).some(
      ({ at, kind, action }) => at > lastSuccess && kind === "created" && action !== "sync",
    );
    if (!isAfresh) return [];
  }
  const lost: string[] = [];
  for (const file of missing.filter((note) => !link.erased.includes(keyOf(dir, note)))) {
    const [last] = await store.history(dir, { path: file, limit: 1 });
    const isDeleted = last?.files.some((diff) => diff.path === file && diff.kind === "deleted");
    if (!isDeleted || last?.actor === OUTSIDE || last?.action === "undo") lost.push(file);
  }
  return lost;
}
