import path from "node:path";
import { commitIn, OUTSIDE, recordOutsideChanges } from "../changes/commit.ts";
import { type FileDiff, isUntouched, revert } from "../changes/diff.ts";
import type { Draft } from "../changes/draft.ts";
import type { Change, StoreReader } from "../changes/store.ts";
import { CarryoverError } from "../system/errors.ts";
import { isInside } from "../system/paths.ts";
import { keepWithinLimits } from "./index/list.ts";
import { revertEntries } from "./index/revert.ts";
import { unlist } from "./index/unlist.ts";
import { mendLinks } from "./mend.ts";
import { isIndexFile } from "./names.ts";
import { type Notebook, staysInside } from "./notebook.ts";

export interface Undone {
  undone: Change;
  /** The undo itself, which can be undone in turn. */
  change: Change;
}

const isStamp = ({ removed, added }: FileDiff["hunks"][number]): boolean =>
  [...removed, ...added].every((line) => /^\s*modified:/.test(line));

async function revertFile(draft: Draft, diff: FileDiff): Promise<void> {
  const text = await draft.read(diff.path);
  // Each later write moves `modified` on, which is no edit that anyone would miss.
  const hunks = isUntouched(diff, text) ? diff.hunks : diff.hunks.filter((hunk) => !isStamp(hunk));
  const reverted = revert({ ...diff, hunks }, text);
  const isRedirected =
    !isIndexFile(diff.folder, diff.path) && isInside(diff.folder, diff.path) && !staysInside(diff.folder, diff.path);
  if (reverted !== undefined && !isRedirected) return draft.write(diff.path, reverted, diff.madeFolder);
  throw new CarryoverError("conflict", `${diff.path} was changed again later, and undoing this would lose that.`, {
    hint: "Nothing was changed. See `carryover history`, and undo the later change first.",
  });
}

/** A deleted file gets its mode back. A link is a link again, unless what it led to no longer has its text. */
async function restoreForm(draft: Draft, { path: file, kind, form }: FileDiff): Promise<void> {
  if (!form) return;
  if (kind === "created") return draft.inherit(file, { form });
  const target = form.link && path.resolve(path.dirname(file), form.link);
  const isSame = target && (await draft.read(target).catch(() => null)) === (await draft.read(file));
  await draft.inherit(file, { form: isSame ? form : { mode: form.mode } });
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
  for (const diff of diffs) await restoreForm(draft, diff);
}

/** The newest change made through carryover that still stands. Undoing again and again so goes further back. */
function latest(changes: Change[]): Change | undefined {
  const undone = new Set<string>();
  return changes.find(({ id, undoes, actor }) => {
    if (undoes && !undone.has(id)) undone.add(undoes);
    return !undoes && !undone.has(id) && actor !== OUTSIDE;
  });
}

async function findChange(store: StoreReader, dir: string, id: string | undefined): Promise<Change> {
  let change: Change | undefined;
  for (let limit = 16, more = true; more && !change; limit *= 16) {
    const changes = await store.history(dir, { id, limit });
    change = id === undefined ? latest(changes) : changes[0];
    more = changes.length === limit;
  }
  if (change) return change;
  throw new CarryoverError("not-found", id === undefined ? "There is nothing to undo." : `There is no change ${id}.`, {
    hint: "See `carryover history`.",
  });
}

/** `closed` is why the notes may not be used, if so. A change to instruction files alone can be undone even then. */
export function undo({ store, dir, actor }: Notebook, id?: string, closed?: Error): Promise<Undone> {
  return store.write(async (transaction) => {
    if (id !== undefined && !closed) await recordOutsideChanges(transaction, dir);
    const undone = await findChange(transaction, dir, id);
    if (closed && undone.files.some(({ folder, path }) => isInside(folder, path))) throw closed;
    const others = new Set(undone.files.map(({ folder }) => folder).filter((folder) => folder !== dir));
    const { change } = await commitIn(
      transaction,
      { folders: [dir, ...others], actor, action: "undo", undoes: undone.id },
      async (draft) => {
        for (const folder of [dir, ...others]) await revertFolder(draft, folder, undone);
      },
    );
    if (change) return { undone, change };
    throw new CarryoverError("not-found", `Nothing of change ${undone.id} is left to undo.`, {
      hint: "To undo an earlier one, give its id from `carryover history`.",
    });
  });
}
