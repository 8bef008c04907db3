import path from "node:path";
import { commitIn, findOutsideChanges, recordOutsideChanges } from "../changes/commit.ts";
import { isUntouched, revert } from "../changes/diff.ts";
import type { Draft } from "../changes/draft.ts";
import { maskLines } from "../changes/mask.ts";
import type { Change, FileDiff, StoreReader } from "../changes/store.ts";
import { splitFrontMatter } from "../markdown/front-matter.ts";
import { splitLines } from "../markdown/lines.ts";
import { CarryoverError } from "../system/errors.ts";
import { isInside } from "../system/paths.ts";
import { type NoteFolder, staysInside } from "./folder.ts";
import { keepWithinLimits } from "./index/list.ts";
import { revertEntries } from "./index/revert.ts";
import { unlist } from "./index/unlist.ts";
import { mendLinks } from "./mend.ts";
import { isIndexFile, isNoteFile } from "./names.ts";
import { restoreSecrets } from "./undo-secrets.ts";

export interface Undone {
  undone: Change;
  /** The undo itself, which can be undone in turn. */
  change: Change;
  /** The files that came back with a mask in place of a secret, which the history does not keep. */
  masked: string[];
}

const isStamp = ({ removed, added }: FileDiff["hunks"][number]): boolean =>
  [...removed, ...added].every((line) => /^\s*modified:/.test(line));

const laterChange = (message: string): CarryoverError =>
  new CarryoverError("conflict", message, {
    hint: "Nothing was changed. See `carryover history`, and undo the later change first.",
  });

async function revertFile(draft: Draft, diff: FileDiff): Promise<void> {
  const text = await draft.read(diff.path);
  // Each later write moves `modified` on, which is no edit that anyone would miss.
  const hunks = isUntouched(diff, text) ? diff.hunks : diff.hunks.filter((hunk) => !isStamp(hunk));
  const reverted = revert({ ...diff, hunks }, text, text && (await maskLines(text)));
  const isRedirected =
    !isIndexFile(diff.folder, diff.path) && isInside(diff.folder, diff.path) && !staysInside(diff.folder, diff.path);
  if (reverted !== undefined && !isRedirected) return draft.write(diff.path, reverted, diff.madeFolder);
  throw laterChange(`${diff.path} was changed again later, and undoing this would lose that.`);
}

/** Undoing a move restores the note in its old place, which makes a second copy if the note has since moved on. */
async function checkMovedNotes(draft: Draft, { action, files }: Change): Promise<void> {
  const notes = files.filter(({ folder, path }) => isNoteFile(folder, path));
  if (action === "sync" || !notes.some(({ kind }) => kind === "deleted")) return;
  for (const { path } of notes.filter(({ kind }) => kind === "created")) {
    if (!(await draft.exists(path))) throw laterChange(`${path} was moved or removed later.`);
  }
}

/** A deleted file gets its mode back. A link is a link again, unless what it led to no longer has its text. */
async function restoreForm(draft: Draft, { path: file, kind, form }: FileDiff): Promise<void> {
  if (!form) return;
  if (kind === "created") return draft.inherit(file, { form });
  const target = form.link && path.resolve(path.dirname(file), form.link);
  const isSame = target && (await draft.read(target).catch(() => null)) === (await draft.read(file));
  await draft.inherit(file, { form: isSame ? form : { mode: form.mode } });
}

/**
 * The part of a change to take back. If it started an instruction file that has grown since, only its own item goes:
 * the later items still need the file's `paths`, its imports and its line in git's ignore list.
 */
async function revertibleFiles(draft: Draft, { action, files }: Change): Promise<FileDiff[]> {
  const inMemory = files.filter(({ folder, path }) => isInside(folder, path));
  const started = files.find(
    (diff) => diff.kind === "created" && diff.path.endsWith(".md") && !inMemory.includes(diff),
  );
  if (!started || !["promote", "remember"].includes(action)) return files;
  const text = await draft.read(started.path);
  if (text === null || isUntouched(started, text)) return files;
  const lines = splitLines(splitFrontMatter(started.hunks.flatMap(({ added }) => added).join("")).body);
  const added = lines.slice(lines.findIndex((line) => line.trim() && !line.startsWith("@")));
  return [...inMemory, { ...started, kind: "changed", hunks: [{ line: 1, removed: [], added }] }];
}

async function revertFolder(draft: Draft, dir: string, { files, at }: Change): Promise<void> {
  const diffs = files.filter(({ folder }) => folder === dir);
  const index = diffs.filter(({ path }) => isIndexFile(dir, path));
  const others = diffs.filter(({ path }) => !isIndexFile(dir, path));
  let exact = true;
  for (const diff of index) exact &&= isUntouched(diff, await draft.read(diff.path));
  for (const diff of others) await revertFile(draft, diff);
  const byEntry = !exact && others.length > 0 && (await revertEntries(draft, dir, index));
  if (!byEntry) for (const diff of index) await revertFile(draft, diff);
  // A note that goes may have been listed since, by another change.
  const created = others.flatMap(({ kind, path }) => (kind === "created" && isInside(dir, path) ? [path] : []));
  if (!exact) await unlist(draft, dir, new Set(created));
  await mendLinks(draft, dir, at);
  if (!exact) await keepWithinLimits(draft, dir);
}

/** The command line and the page are the same person. Every other actor is a writer of its own. */
const writerOf = (actor: string): string => (actor === "ui" ? "cli" : actor);

/** A sync brings in what others wrote, and nobody asks for a fold. */
const AUTOMATIC_ACTIONS = ["sync", "fold"];

/** The writer's own newest change that still stands, so that each undo goes further back. */
function lastOwnChange(changes: Change[], writer: string): Change | undefined {
  const undone = new Set<string>();
  return changes.find(({ id, undoes, actor, action }) => {
    if (undoes && !undone.has(id)) undone.add(undoes);
    return !undoes && !undone.has(id) && writerOf(actor) === writerOf(writer) && !AUTOMATIC_ACTIONS.includes(action);
  });
}

/** The change that `undo` would take back. `closed` is why the notes may not be used, if so. It writes nothing. */
export async function changeToUndo(
  { store, dir, actor }: { store: StoreReader; dir: string; actor: string },
  id?: string,
  closed?: Error,
): Promise<Change> {
  let change: Change | undefined;
  for (let limit = 16, more = true; more && !change; limit *= 16) {
    const changes = await store.history(dir, { id, limit });
    change = id === undefined ? lastOwnChange(changes, actor) : changes[0];
    more = changes.length === limit;
  }
  if (!change && id !== undefined && !closed) {
    change = (await findOutsideChanges(store, dir)).find((found) => found.change.id === id)?.change;
  }
  if (!change) {
    const message = id === undefined ? "There is nothing to undo among your own changes." : `There is no change ${id}.`;
    throw new CarryoverError("not-found", message, {
      hint: "To undo any other change, give its id from `carryover history`.",
    });
  }
  // A change to instruction files alone can be undone even where the notes may not be used.
  if (closed && change.files.some(({ folder, path }) => isInside(folder, path))) throw closed;
  return change;
}

export function undo({ store, dir, actor }: NoteFolder, id?: string, closed?: Error): Promise<Undone> {
  return store.write(async (transaction) => {
    if (id !== undefined && !closed) await recordOutsideChanges(transaction, dir);
    const undone = await changeToUndo({ store: transaction, dir, actor }, id, closed);
    const others = new Set(undone.files.map(({ folder }) => folder).filter((folder) => folder !== dir));
    const { change, result: masked } = await commitIn(
      transaction,
      { folders: [dir, ...others], actor, action: "undo", undoes: undone.id },
      async (draft) => {
        await checkMovedNotes(draft, undone);
        const files = await revertibleFiles(draft, undone);
        for (const folder of [dir, ...others]) await revertFolder(draft, folder, { ...undone, files });
        const masked = await restoreSecrets(draft);
        for (const diff of files) await restoreForm(draft, diff);
        return masked;
      },
    );
    if (change) return { undone, change, masked };
    throw new CarryoverError("not-found", `Nothing of change ${undone.id} is left to undo.`, {
      hint: "To undo an earlier one, give its id from `carryover history`.",
    });
  });
}
