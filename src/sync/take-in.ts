// Merges the remote's notes into the memory folder, as a change that can be undone.
import path from "node:path";
import { commitIn } from "../changes/commit.ts";
import type { Transaction } from "../changes/store.ts";
import { indexPath, isIndexFile } from "../notes/names.ts";
import { CarryoverError } from "../system/errors.ts";
import type { Link } from "./link.ts";
import { isWayBarred, readLocal } from "./local.ts";
import { lostFiles, sharesLine } from "./lost.ts";
import { mergeFolder } from "./merge/folder.ts";
import { folded, type Texts } from "./portable.ts";
import { changesBetween } from "./report.ts";
import { checkAmount } from "./tree.ts";

/** Reads the folder and merges it with the remote's files, without writing anything. */
export async function planMerge(transaction: Transaction, state: Link, mergeBase: Texts, remote: Texts) {
  const { dir } = state;
  const { texts: ours, blocked } = readLocal(dir);
  const sizes = [...ours.values()].map((text) => Buffer.byteLength(text));
  checkAmount(sizes, dir);
  for (const file of remote.keys()) {
    if (!ours.has(file) && isWayBarred(dir, file)) blocked.set(file, "its folder is a symlink or a file");
  }
  const usable = (texts: Texts): Texts => new Map([...texts].filter(([file]) => !blocked.has(file)));
  const [base, theirs] = [usable(mergeBase), usable(remote)];
  const lost = await lostFiles(transaction, state, base, ours);
  for (const file of lost) base.delete(file);
  // Other machines treat a missing index as an accident, so an index that a command removed is sent as an empty file.
  const index = indexPath(dir);
  const withIndex: Texts = base.has(index) ? new Map([[index, ""], ...ours]) : ours;
  const merged = await mergeFolder(dir, { base, ours: withIndex, theirs });
  const restored = lost.some(
    (file) => merged.texts.get(file) !== ours.get(file) && sharesLine(mergeBase.get(file), merged.texts.get(file)),
  );
  return { ours, blocked, restored, ...merged };
}

/** Writes the merged files and the sync state (`record`) atomically. Returns the ids of the changes in the history. */
export async function writeMerge(
  transaction: Transaction,
  { dir, actor }: { dir: string; actor: string },
  ours: Texts,
  merged: Texts,
  record: { path: string; text: string },
): Promise<string[]> {
  async function write(changes: [string, string | null][], isLast: boolean): Promise<string[]> {
    const intent = { folders: [dir] as [string], actor, action: "sync", unrecorded: [record.path] };
    const { change } = await commitIn(transaction, intent, async (draft) => {
      for (const [file, text] of changes) {
        if ((await draft.read(file)) !== (ours.get(file) ?? null)) {
          throw new CarryoverError("conflict", `${file} keeps changing during the sync.`, { hint: "Try again." });
        }
        await draft.write(file, text, text === null && path.dirname(file) !== dir ? path.dirname(file) : undefined);
      }
      if (isLast) await draft.write(record.path, record.text);
    });
    return change?.files.length ? [change.id] : [];
  }

  const changes = [...changesBetween(ours, merged)];
  const created = new Set(changes.flatMap(([file]) => (ours.has(file) ? [] : folded(file))));
  const deleted = changes.flatMap(([file, text]) => (text === null ? folded(file) : []));
  const renamed = new Set(deleted.filter((name) => created.has(name)));
  // On a case-insensitive disk, the old name must be deleted before the same name is created in another case. So an
  // earlier change deletes it, and also creates the other new notes, which include the copy of its text.
  const isEarly = ([file, text]: [string, string | null]): boolean =>
    renamed.size > 0 && (renamed.has(folded(file)) ? text === null : !ours.has(file) && !isIndexFile(dir, file));
  const [early, late] = [changes.filter(isEarly), changes.filter((change) => !isEarly(change))];
  return [...(await write(early, false)), ...(await write(late, true))];
}
