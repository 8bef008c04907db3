import path from "node:path";
import { commitInTransaction, findOutsideChanges, recordOutsideChanges } from "../changes/commit.ts";
import { isUnchangedSince, revertDiff } from "../changes/diff.ts";
import { Draft } from "../changes/draft.ts";
import { maskLines } from "../changes/mask.ts";
import type { Change, FileDiff, StoreReader } from "../changes/store.ts";
import { splitFrontMatter } from "../markdown/front-matter.ts";
import { splitLines } from "../markdown/lines.ts";
import { CarryoverError } from "../system/errors.ts";
import { isInside } from "../system/paths.ts";
import type { NoteFolder } from "./folder.ts";
import { foldIfNeeded } from "./index/add-entries.ts";
import { revertEntries } from "./index/revert.ts";
import { removeFromIndex } from "./index/rewrite-links.ts";
import { isIndexFile, isNoteFile } from "./names.ts";
import { staysInside } from "./resolve-path.ts";
import { removeLinksBrokenByUndo } from "./undo-links.ts";
import { restoreSecrets } from "./undo-secrets.ts";

export interface Undone {
  undone: Change;
  /** The undo itself, which can be undone in turn. */
  change: Change;
  /** The files that came back with a mask in place of a secret, which the history does not keep. */
  masked: string[];
}

/** With `madeIn`, an undo without an id considers only the changes that came from the project with that root. */
export type UndoTarget = NoteFolder & { madeIn?: string | undefined };

const isTimestampEdit = ({ removed, added }: FileDiff["hunks"][number]): boolean =>
  [...removed, ...added].every((line) => /^\s*modified:/.test(line));

const conflictError = (message: string): CarryoverError =>
  new CarryoverError("conflict", message, {
    hint: "Nothing was changed. See `carryover history`, and undo the later change first.",
    plain: { hint: "Nothing was changed. Undo the later change first, in History." },
  });

async function revertFile(draft: Draft, diff: FileDiff): Promise<void> {
  const text = await draft.read(diff.path);
  // Every later write updates `modified`, which should not block the undo.
  const hunks = isUnchangedSince(diff, text) ? diff.hunks : diff.hunks.filter((hunk) => !isTimestampEdit(hunk));
  const reverted = revertDiff({ ...diff, hunks }, text, text && (await maskLines(text)));
  const leadsOutside =
    !isIndexFile(diff.folder, diff.path) && isInside(diff.folder, diff.path) && !staysInside(diff.folder, diff.path);
  if (reverted !== undefined && !leadsOutside) return draft.write(diff.path, reverted, diff.madeFolder);
  throw conflictError(`${diff.path} was changed again later, and undoing this would lose that.`);
}

/** Undoing a move restores the note in its old place. That would duplicate a note that has since moved again. */
async function checkMovedNotes(draft: Draft, { action, files }: Change): Promise<void> {
  const notes = files.filter(({ folder, path }) => isNoteFile(folder, path));
  if (action === "sync" || !notes.some(({ kind }) => kind === "deleted")) return;
  for (const { path } of notes.filter(({ kind }) => kind === "created")) {
    if (!(await draft.exists(path))) throw conflictError(`${path} was moved or removed later.`);
  }
}

/** Restores a deleted file's mode. A symlink is restored as one only if its target still has the same text. */
async function restoreAttributes(draft: Draft, { path: file, kind, form }: FileDiff): Promise<void> {
  if (!form) return;
  if (kind === "created") return draft.setAttributes(file, { form });
  const target = form.link && path.resolve(path.dirname(file), form.link);
  const isSame = target && (await draft.read(target).catch(() => null)) === (await draft.read(file));
  await draft.setAttributes(file, { form: isSame ? form : { mode: form.mode } });
}

/**
 * Selects the part of a change to revert. If the change created an instruction file that has since grown, only the
 * instruction that it added is removed. Later ones still need the file's `paths`, imports and git exclude entry.
 */
async function revertibleFiles(draft: Draft, { action, files }: Change): Promise<FileDiff[]> {
  const inMemory = files.filter(({ folder, path }) => isInside(folder, path));
  const newFile = files.find(
    (diff) => diff.kind === "created" && diff.path.endsWith(".md") && !inMemory.includes(diff),
  );
  if (!newFile || !["promote", "remember"].includes(action)) return files;
  const text = await draft.read(newFile.path);
  if (text === null || isUnchangedSince(newFile, text)) return files;
  const lines = splitLines(splitFrontMatter(newFile.hunks.flatMap(({ added }) => added).join("")).body);
  const added = lines.slice(lines.findIndex((line) => line.trim() && !line.startsWith("@")));
  return [...inMemory, { ...newFile, kind: "changed", hunks: [{ line: 1, removed: [], added }] }];
}

async function revertFolder(draft: Draft, dir: string, { files, at }: Change): Promise<void> {
  const diffs = files.filter(({ folder }) => folder === dir);
  const index = diffs.filter(({ path }) => isIndexFile(dir, path));
  const others = diffs.filter(({ path }) => !isIndexFile(dir, path));
  let isIndexUnchanged = true;
  for (const diff of index) isIndexUnchanged &&= isUnchangedSince(diff, await draft.read(diff.path));
  for (const diff of others) await revertFile(draft, diff);
  const isRevertedByEntry = !isIndexUnchanged && others.length > 0 && (await revertEntries(draft, dir, index));
  if (!isRevertedByEntry) for (const diff of index) await revertFile(draft, diff);
  // A later change may have added an entry for a note that this undo deletes.
  const created = others.flatMap(({ kind, path }) => (kind === "created" && isInside(dir, path) ? [path] : []));
  if (!isIndexUnchanged) await removeFromIndex(draft, dir, new Set(created));
  await removeLinksBrokenByUndo(draft, dir, at);
  if (!isIndexUnchanged) await foldIfNeeded(draft, dir);
}

/** The command line and the web page are used by the same person. Every other actor is a separate writer. */
const normalizeActor = (actor: string): string => (actor === "ui" ? "cli" : actor);

/** A plain `undo` skips these: a sync brings in what others wrote, and the index is folded without being asked. */
const AUTOMATIC_ACTIONS = ["sync", "fold"];

/** Yields the change with `id`, or else the actor's own changes that have not been undone, newest first. */
async function* findCandidates(
  store: StoreReader,
  { dir, actor, madeIn }: UndoTarget,
  id?: string,
): AsyncGenerator<Change> {
  if (id !== undefined) return yield* await store.history(dir, { id });
  const isOwn = (change: Change): boolean =>
    normalizeActor(change.actor) === normalizeActor(actor) && (!madeIn || change.project === madeIn);
  const skipIds = new Set<string>();
  for (let limit = 16, more = true; more; limit *= 16) {
    const changes = await store.history(dir, { limit });
    for (const change of changes) {
      if (skipIds.has(change.id)) continue;
      skipIds.add(change.id);
      if (change.undoes) skipIds.add(change.undoes);
      else if (isOwn(change) && !AUTOMATIC_ACTIONS.includes(change.action)) yield change;
    }
    more = changes.length === limit;
  }
}

function notFoundError(id?: string): CarryoverError {
  const message = id === undefined ? "There is nothing to undo among your own changes." : `There is no change ${id}.`;
  return new CarryoverError("not-found", message, {
    hint: "To undo any other change, give its id from `carryover history`.",
    plain: { message: "This change is no longer in the history.", hint: "Reload the page." },
  });
}

/** Returns the memory folders of a change, `dir` first. If `notesError` is set, changes to notes throw that error. */
function foldersToRevert(dir: string, { files }: Change, notesError?: Error): [string, ...string[]] {
  if (notesError && files.some(({ folder, path }) => isInside(folder, path))) throw notesError;
  return [dir, ...new Set(files.map(({ folder }) => folder).filter((folder) => folder !== dir))];
}

/** Returns the files that come back with a mask in place of a secret. */
async function draftUndo(draft: Draft, folders: string[], change: Change): Promise<string[]> {
  await checkMovedNotes(draft, change);
  const files = await revertibleFiles(draft, change);
  for (const folder of folders) await revertFolder(draft, folder, { ...change, files });
  const masked = await restoreSecrets(draft);
  for (const diff of files) await restoreAttributes(draft, diff);
  return masked;
}

/** Finds the change that `undo` would revert, without writing. `notesError` says why notes may not be used. */
export async function changeToUndo(target: UndoTarget, id?: string, notesError?: Error) {
  const { store, dir } = target;
  for await (const change of findCandidates(store, target, id)) {
    const [draft, folders] = [new Draft(store), foldersToRevert(dir, change, notesError)];
    if (id !== undefined) return change;
    // A change that cannot be undone is still the one that `undo` would try, and `undo` reports why it fails.
    const drafted = await draftUndo(draft, folders, change).catch(() => undefined);
    if (!drafted || draft.plan().length > 0) return change;
  }
  const unrecorded = id === undefined || notesError ? [] : await findOutsideChanges(store, dir);
  const found = unrecorded.find(({ change }) => change.id === id);
  if (!found) throw notFoundError(id);
  return found.change;
}

/** Without an `id`, this skips changes that leave nothing to revert, such as a note that a sync has since deleted. */
export function undo(target: UndoTarget, id?: string, notesError?: Error): Promise<Undone> {
  const { store, dir, actor } = target;
  return store.write(async (transaction) => {
    if (id !== undefined && !notesError) await recordOutsideChanges(transaction, dir);
    for await (const undone of findCandidates(transaction, target, id)) {
      const folders = foldersToRevert(dir, undone, notesError);
      const options = { folders, actor, action: "undo", undoes: undone.id };
      const { change, result } = await commitInTransaction(transaction, options, (draft) =>
        draftUndo(draft, folders, undone),
      );
      if (change) return { undone, change, masked: result };
      if (id === undefined) continue;
      throw new CarryoverError("not-found", `Nothing of change ${id} is left to undo.`, {
        hint: "To undo an earlier one, give its id from `carryover history`.",
        plain: {
          message: "Nothing of this change is left to undo.",
          hint: "Its files are already as they were before it.",
        },
      });
    }
    throw notFoundError(id);
  });
}
