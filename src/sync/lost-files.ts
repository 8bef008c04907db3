// Distinguishes notes that were lost by accident, which sync restores, from notes that the user meant to delete.
import path from "node:path";
import { OUTSIDE_ACTOR } from "../changes/commit.ts";
import { isUnchangedSince } from "../changes/diff.ts";
import { maskedPath } from "../changes/mask-names.ts";
import type { StoreReader } from "../changes/store.ts";
import { entryExists } from "../instructions/read-file.ts";
import { indexPath, isNoteFile } from "../notes/names.ts";
import { splitNote } from "../notes/split.ts";
import { readTextOrEmpty } from "../system/files.ts";
import { isInside } from "../system/paths.ts";
import { RULES_FOLDER, USER_FILE } from "./instruction-names.ts";
import { pickIndexFiles } from "./merge/index-files.ts";
import { toLf } from "./merge/lines.ts";
import type { SyncState } from "./state.ts";
import type { FileTexts } from "./syncable.ts";
import { fileKey } from "./synced-commit.ts";

/** How many of a file's latest changes to search in the history. */
const HISTORY_LIMIT = 1000;

/** Returns the lines of real content, without front matter and headings. */
const contentLines = (text = ""): string[] => toLf(splitNote(text).body).match(/^(?!#).*\S/gm) ?? [];

export function sharesLine(one: string | undefined, other: string | undefined): boolean {
  const lines = new Set(contentLines(one));
  return contentLines(other).some((line) => lines.has(line));
}

async function readChanges(store: StoreReader, dir: string, file: string, limit: number) {
  const changes = await store.history(dir, { path: file, limit });
  return changes.map((change) => ({ ...change, diff: change.files.find((diff) => diff.path === file) }));
}

/** Whether a carryover command gave the file its current `text`. Null means that the file is gone. */
async function wasWrittenByCommand(store: StoreReader, dir: string, file: string, text: string | null) {
  const last = (await readChanges(store, dir, file, 1))[0] ?? (await readChanges(store, dir, maskedPath(file), 1))[0];
  if (!last?.diff || last.actor === OUTSIDE_ACTOR || !isUnchangedSince(last.diff, text)) return false;
  // A relink and its undo only change which folder has the notes.
  const [undone] = last.undoes ? await store.history(dir, { id: last.undoes }) : [];
  return (undone ?? last).action !== "relink";
}

/** Whether the user removed or emptied the file with carryover, in this memory folder or the previous one. */
async function wasRemoved(store: StoreReader, state: SyncState, ours: FileTexts, file: string): Promise<boolean> {
  const { dir, formerDir, erased } = state;
  const text = ours.get(file) ?? null;
  if (text?.trim()) return false;
  if (erased.includes(fileKey(dir, file)) || (await wasWrittenByCommand(store, dir, file, text))) return true;
  return formerDir !== undefined && wasWrittenByCommand(store, formerDir, formerDir + file.slice(dir.length), text);
}

/**
 * Finds the last synced instruction files (`base`) that were lost. A file that is gone or was rewritten from scratch is
 * lost if `CLAUDE.md` and the folder of rules vanished together, or if nothing that was synced is left.
 */
export async function findLostInstructions(
  store: StoreReader,
  dir: string,
  base: FileTexts,
  notes: "lost" | "kept" | "none",
) {
  const read = (file: string): string | null => (entryExists(file) ? readTextOrEmpty(file) : null);
  const gone = [...base].filter(([file, text]) => read(file) !== text && !sharesLine(text, read(file) ?? ""));
  const vanished = [USER_FILE, RULES_FOLDER]
    .map((name) => path.join(dir, "..", name))
    .filter((place) => !entryExists(place) && gone.some(([file]) => isInside(place, file)));
  // Rewriting files is not enough, since that is also what editing a short file looks like.
  const isWiped = gone.length === base.size && (notes === "lost" || (notes === "none" && vanished.length > 0));
  const lost: string[] = [];
  for (const [file] of isWiped || vanished.length > 1 ? gone : []) {
    if (!(await wasWrittenByCommand(store, dir, file, read(file)))) lost.push(file);
  }
  return lost;
}

/**
 * Finds the last synced files (`base`) that were lost. If every note is gone or was rewritten from scratch, all files
 * count as lost. Otherwise only the index can be. A file that the user removed with carryover is never lost.
 */
export async function findLostFiles(store: StoreReader, state: SyncState, base: FileTexts, ours: FileTexts) {
  const { dir, formerDir, lastSuccess = "" } = state;
  const isChanged = (file: string): boolean => ours.get(file) !== base.get(file);
  const isGone = (file: string): boolean => isChanged(file) && !ours.get(file)?.trim();
  // An agent that finds no memory recreates its files without the history noticing, so compare their lines.
  const isRewritten = (file: string): boolean =>
    base.has(file) && isChanged(file) && !sharesLine(base.get(file), ours.get(file));
  const changesSinceSync = async (file: string) =>
    (await readChanges(store, dir, file, HISTORY_LIMIT)).filter(({ at }) => at > lastSuccess);
  const wasRecreated = async (file: string): Promise<boolean> =>
    isChanged(file) &&
    (await changesSinceSync(file)).some((one) => one.diff?.kind === "created" && one.action !== "sync");
  async function withoutRemoved(files: string[]): Promise<string[]> {
    const rest: string[] = [];
    for (const file of files) if (!(await wasRemoved(store, state, ours, file))) rest.push(file);
    return rest;
  }

  const [index, indexFiles] = [indexPath(dir), [...pickIndexFiles(dir, base).keys()]];
  const notes = [...base.keys()].filter((file) => isNoteFile(dir, file));
  // In a new memory folder, a missing or different note is not a deletion or an edit of the old folder's note.
  if (formerDir) return [...(await withoutRemoved(notes.filter(isChanged))), ...indexFiles];
  const [gone, remaining] = [notes.filter(isGone), notes.filter((file) => !isGone(file))];
  let isEmptied = gone.length > 0;
  for (const file of remaining) isEmptied &&= (isRewritten(file) && isRewritten(index)) || (await wasRecreated(file));
  const lost = isEmptied ? await withoutRemoved(gone) : [];
  if (lost.length > 0) return [...lost, ...remaining, ...indexFiles];

  const hadOnlyIndex = notes.length === 0 && contentLines(base.get(index)).length > 1;
  if (await wasRecreated(index)) return indexFiles;
  if (!isGone(index) && !(hadOnlyIndex && isRewritten(index))) return [];
  if (!(await wasWrittenByCommand(store, dir, index, ours.get(index) ?? null))) return indexFiles;
  return (await changesSinceSync(index)).some(({ actor }) => actor === OUTSIDE_ACTOR) ? indexFiles : [];
}
