// Tells a folder or an index that was lost from one whose contents the user meant to delete.
import { OUTSIDE } from "../changes/commit.ts";
import { isUntouched } from "../changes/diff.ts";
import { maskedPath } from "../changes/mask-names.ts";
import type { StoreReader } from "../changes/store.ts";
import { splitNote } from "../notes/format.ts";
import { indexPath, isNoteFile } from "../notes/names.ts";
import { keyOf, type Link } from "./link.ts";
import { indexFilesIn } from "./merge/index-files.ts";
import { plain } from "./merge/lines.ts";
import type { Texts } from "./portable.ts";

/** How many of a file's changes are searched for its creation. */
const RECENT = 1000;

/** The lines that say something of their own, as front matter and headings do not. */
const linesOf = (text = ""): string[] => plain(splitNote(text).body).match(/^(?!#).*\S/gm) ?? [];

export function sharesLine(one: string | undefined, other: string | undefined): boolean {
  const lines = new Set(linesOf(one));
  return linesOf(other).some((line) => lines.has(line));
}

async function historyOf(store: StoreReader, dir: string, path: string, limit: number) {
  const changes = await store.history(dir, { path, limit });
  return changes.map((change) => ({ ...change, diff: change.files.find((diff) => diff.path === path) }));
}

/** Whether a command of carryover left the file as `text`, which is null for a file that is gone. */
async function isLeftByCommand(store: StoreReader, dir: string, file: string, text: string | null): Promise<boolean> {
  const last = (await historyOf(store, dir, file, 1))[0] ?? (await historyOf(store, dir, maskedPath(file), 1))[0];
  if (!last?.diff || last.actor === OUTSIDE || !isUntouched(last.diff, text)) return false;
  // A relink and its undo only change which folder holds the notes.
  const [undone] = last.undoes ? await store.history(dir, { id: last.undoes }) : [];
  return (undone ?? last).action !== "relink";
}

/** Whether the user had carryover remove or empty the file, in this folder or in the one that the project had before. */
async function wasRemoved(store: StoreReader, link: Link, ours: Texts, file: string): Promise<boolean> {
  const { dir, formerDir, erased } = link;
  const text = ours.get(file) ?? null;
  if (text?.trim()) return false;
  if (erased.includes(keyOf(dir, file)) || (await isLeftByCommand(store, dir, file, text))) return true;
  return formerDir !== undefined && isLeftByCommand(store, formerDir, formerDir + file.slice(dir.length), text);
}

/**
 * The files of `base` that the folder has lost: all of them where it has nothing but what was written afresh, and else
 * perhaps the index. What carryover was asked to remove is not lost.
 */
export async function lostFiles(store: StoreReader, link: Link, base: Texts, ours: Texts): Promise<string[]> {
  const { dir, formerDir, lastSuccess = "" } = link;
  const isChanged = (file: string): boolean => ours.get(file) !== base.get(file);
  const isGone = (file: string): boolean => isChanged(file) && !ours.get(file)?.trim();
  // An agent that finds no memory writes its files again unseen by the history, so their lines have to tell.
  const isRewritten = (file: string): boolean =>
    base.has(file) && isChanged(file) && !sharesLine(base.get(file), ours.get(file));
  const isAfresh = async (file: string): Promise<boolean> =>
    isChanged(file) &&
    (await historyOf(store, dir, file, RECENT)).some(
      ({ at, diff, action }) => at > lastSuccess && diff?.kind === "created" && action !== "sync",
    );
  async function withoutRemoved(files: string[]): Promise<string[]> {
    const rest: string[] = [];
    for (const file of files) if (!(await wasRemoved(store, link, ours, file))) rest.push(file);
    return rest;
  }

  const [index, indexFiles] = [indexPath(dir), [...indexFilesIn(dir, base).keys()]];
  const notes = [...base.keys()].filter((file) => isNoteFile(dir, file));
  // What a new folder lacks, or has in other words, is no deletion or edit of what the former one had.
  if (formerDir) return [...(await withoutRemoved(notes.filter(isChanged))), ...indexFiles];
  const [gone, left] = [notes.filter(isGone), notes.filter((file) => !isGone(file))];
  let isEmptied = gone.length > 0;
  for (const file of left) isEmptied &&= (isRewritten(file) && isRewritten(index)) || (await isAfresh(file));
  const lost = isEmptied ? await withoutRemoved(gone) : [];
  if (lost.length > 0) return [...lost, ...left, ...indexFiles];

  const wasWholeMemory = notes.length === 0 && linesOf(base.get(index)).length > 1;
  if (await isAfresh(index)) return indexFiles;
  if (!isGone(index) && !(wasWholeMemory && isRewritten(index))) return [];
  const isByCommands =
    (await isLeftByCommand(store, dir, index, ours.get(index) ?? null)) &&
    !(await historyOf(store, dir, index, RECENT)).some(({ at, actor }) => at > lastSuccess && actor === OUTSIDE);
  return isByCommands ? [] : indexFiles;
}
