// Merges the remote's files into this machine's, as a change that can be undone.

import path from "node:path";
import { commitInTransaction } from "../changes/commit.ts";
import type { Transaction } from "../changes/store.ts";
import { indexPath, isIndexFile, isNoteFile } from "../notes/names.ts";
import { CarryoverError } from "../system/errors.ts";
import { isInside } from "../system/paths.ts";
import { createSpeller, normaliseCase } from "../system/spelling.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { isPathBlocked, readLocalFiles } from "./local-files.ts";
import { findLostFiles, findLostInstructions, sharesLine } from "./lost-files.ts";
import { mergeFolder } from "./merge/folder.ts";
import { diffTexts } from "./report.ts";
import { isGlobalKey, type SyncState } from "./state.ts";
import type { FileTexts } from "./syncable.ts";
import { isInstructionFile } from "./synced-commit.ts";
import { checkSizeLimits } from "./tree.ts";

async function planNotes(transaction: Transaction, state: SyncState, mergeBase: FileTexts, remote: FileTexts) {
  const { dir } = state;
  const { texts: ours, blocked } = readLocalFiles(state);
  const sizes = [...ours.values()].map((text) => Buffer.byteLength(text));
  checkSizeLimits(sizes, dir);
  // A file that is left alone must not be replaced under another spelling of its name either.
  const spell = createSpeller(...blocked.keys());
  for (const file of remote.keys()) {
    const reason = blocked.size > 0 && !ours.has(file) && blocked.get(spell(file));
    if (reason) blocked.set(file, reason);
    if (!ours.has(file) && (blocked.has(dir) || isPathBlocked(dir, file)))
      blocked.set(file, "its folder is a symlink or a file");
  }
  const usable = (texts: FileTexts): FileTexts => new Map([...texts].filter(([file]) => !blocked.has(file)));
  const [base, theirs] = [usable(mergeBase), usable(remote)];
  const lost = await findLostFiles(transaction, state, base, ours);
  for (const file of lost) base.delete(file);
  // Other machines treat a missing index as an accident, so an index that a command removed is sent as an empty file.
  const index = indexPath(dir);
  const withIndex: FileTexts = base.has(index) ? new Map([[index, ""], ...ours]) : ours;
  const merged = await mergeFolder(dir, { base, ours: withIndex, theirs });
  const restored = lost.some(
    (file) => merged.texts.get(file) !== ours.get(file) && sharesLine(mergeBase.get(file), merged.texts.get(file)),
  );
  return { ours, blocked, restored, ...merged };
}

/** Reads this machine's files and merges them with the remote's, without writing anything. */
export async function planMerge(
  transaction: Transaction,
  workspace: Workspace,
  state: SyncState,
  mergeBase: FileTexts,
  remote: FileTexts,
) {
  const { dir, root } = state;
  if (!isGlobalKey(root)) return planNotes(transaction, state, mergeBase, remote);
  const pick = (texts: FileTexts, instructions: boolean): FileTexts =>
    new Map([...texts].filter(([file]) => isInstructionFile(dir, file) === instructions));
  const notes = await planNotes(transaction, state, pick(mergeBase, false), pick(remote, false));
  const base = pick(mergeBase, true);
  const keptNote = [...notes.ours.keys()].some((file) => isNoteFile(dir, file) && mergeBase.has(file));
  const lost = await findLostInstructions(transaction, dir, base, notes.restored ? "lost" : keptNote ? "kept" : "none");
  for (const file of lost) base.delete(file);
  const { mergeInstructionFiles } = await import("./instruction-files.ts");
  const files = await mergeInstructionFiles(workspace, base, pick(remote, true));
  const both = (key: "ours" | "texts" | "blocked" | "conflicts") => new Map([...files[key], ...notes[key]]);
  const restored = notes.restored || lost.some((file) => files.texts.has(file));
  return { ours: both("ours"), texts: both("texts"), blocked: both("blocked"), conflicts: both("conflicts"), restored };
}

/** Writes the merged files and the sync state (`record`) atomically. Returns the ids of the changes in the history. */
export async function writeMerge(
  transaction: Transaction,
  { dir, actor }: { dir: string; actor: string },
  ours: FileTexts,
  merged: FileTexts,
  record: { path: string; text: string },
): Promise<string[]> {
  async function write(changes: [string, string | null][], isLast: boolean): Promise<string[]> {
    const intent = { folders: [dir] as [string], actor, action: "sync", unrecorded: [record.path] };
    const { change } = await commitInTransaction(transaction, intent, async (draft) => {
      for (const [file, text] of changes) {
        if ((await draft.read(file)) !== (ours.get(file) ?? null)) {
          throw new CarryoverError("conflict", `${file} keeps changing during the sync.`, { hint: "Try again." });
        }
        const parent = path.dirname(file);
        await draft.write(file, text, text === null && !isInside(parent, dir) ? parent : undefined);
      }
      if (isLast) await draft.write(record.path, record.text);
    });
    return change?.files.length ? [change.id] : [];
  }

  const changes = [...diffTexts(ours, merged)];
  const created = new Set(changes.flatMap(([file]) => (ours.has(file) ? [] : normaliseCase(file))));
  const deleted = changes.flatMap(([file, text]) => (text === null ? normaliseCase(file) : []));
  const renamed = new Set(deleted.filter((name) => created.has(name)));
  // On a case-insensitive disk, the old name must be deleted before the same name is created in another case. So an
  // earlier change deletes it, and also creates the other new notes, which include the copy of its text.
  const isEarly = ([file, text]: [string, string | null]): boolean =>
    renamed.size > 0 && (renamed.has(normaliseCase(file)) ? text === null : !ours.has(file) && !isIndexFile(dir, file));
  const [early, late] = [changes.filter(isEarly), changes.filter((change) => !isEarly(change))];
  return [...(await write(early, false)), ...(await write(late, true))];
}
