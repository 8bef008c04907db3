// Tells a folder or an index that was lost from one whose contents the user meant to delete.
import { OUTSIDE } from "../changes/commit.ts";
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
  return changes.map((change) => ({ ...change, kind: change.files.find((diff) => diff.path === path)?.kind }));
}

/**
 * The files of `base` that the folder has lost: all of them where it has nothing but what was written afresh, and else
 * perhaps the index. What carryover was asked to remove is not lost.
 */
export async function lostFiles(store: StoreReader, link: Link, base: Texts, ours: Texts): Promise<string[]> {
  const { dir, erased, lastSuccess = "" } = link;
  const isChanged = (file: string): boolean => ours.get(file) !== base.get(file);
  const isGone = (file: string): boolean => isChanged(file) && !ours.get(file)?.trim();
  // An agent that finds no memory writes its files again unseen by the history, so their lines have to tell.
  const isRewritten = (file: string): boolean =>
    base.has(file) && isChanged(file) && !sharesLine(base.get(file), ours.get(file));
  const isAfresh = async (file: string): Promise<boolean> =>
    isChanged(file) &&
    (await historyOf(store, dir, file, RECENT)).some(
      ({ at, kind, action }) => at > lastSuccess && kind === "created" && action !== "sync",
    );
  async function wasRemoved(file: string): Promise<boolean> {
    const [last] = await historyOf(store, dir, file, 1);
    return (
      erased.includes(keyOf(dir, file)) ||
      (last?.kind === "deleted" && last.actor !== OUTSIDE && last.action !== "undo")
    );
  }

  const [index, indexFiles] = [indexPath(dir), [...indexFilesIn(dir, base).keys()]];
  const notes = [...base.keys()].filter((file) => isNoteFile(dir, file));
  const [gone, left] = [notes.filter(isGone), notes.filter((file) => !isGone(file))];
  let isEmptied = gone.length > 0;
  for (const file of left) isEmptied &&= (isRewritten(file) && isRewritten(index)) || (await isAfresh(file));
  const lost: string[] = [];
  for (const file of isEmptied ? gone : []) if (!(await wasRemoved(file))) lost.push(file);
  if (lost.length > 0) return [...lost, ...left, ...indexFiles];

  const wasWholeMemory = notes.length === 0 && linesOf(base.get(index)).length > 1;
  return isGone(index) || (wasWholeMemory && isRewritten(index)) || (await isAfresh(index)) ? indexFiles : [];
}
