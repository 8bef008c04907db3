import { SECRET_RULES_VERSION as maskedBy } from "../secrets/version.ts";
import { errorCode } from "../system/errors.ts";
import { isInside } from "../system/paths.ts";
import { createMaskedDiff } from "./diff.ts";
import { Draft } from "./draft.ts";
import { fingerprint } from "./fingerprint.ts";
import { findSecretWordsInNames, maskUnusedNameWords } from "./mask-names.ts";
import type { Change, OutsideChange, Plan, Store, StoreReader, Transaction } from "./store.ts";

/** The actor of a change that was not made through carryover. */
export const OUTSIDE_ACTOR = "outside";

const MAX_ATTEMPTS = 8;

export interface CommitOptions {
  /** The memory folders that the change touches. A file outside all of them is recorded under the first. */
  folders: [string, ...string[]];
  actor: string;
  action: string;
  undoes?: string;
  /** Files whose text the history must not keep. */
  unrecorded?: string[];
}

type Build<T> = (draft: Draft) => Promise<T>;

export interface Committed<T> {
  result: T;
  /** This is undefined if there was nothing to change. */
  change?: Change;
}

const compareByTime = (a: OutsideChange, b: OutsideChange): number => Date.parse(a.drift.at) - Date.parse(b.drift.at);

/** Turns each `drift`, an edit that was not made through carryover, into a change for the history. */
export async function findOutsideChanges(store: StoreReader, dir: string, paths?: string[]): Promise<OutsideChange[]> {
  const changes: OutsideChange[] = [];
  for (const drift of await store.drift(dir, paths)) {
    // The id does not depend on when the change is recorded, so `history` can show it without writing.
    const id = fingerprint(drift.path + drift.version);
    const files = [await createMaskedDiff(dir, drift)];
    changes.push({ drift, change: { id, at: drift.at, actor: OUTSIDE_ACTOR, action: "edit", maskedBy, files } });
  }
  return changes.sort(compareByTime);
}

/**
 * Records what other programs have changed in the folder, and returns the number of files. With `paths`, the rest of
 * the folder is scanned only if one of those files has changed.
 */
export async function recordOutsideChanges(transaction: Transaction, dir: string, paths?: string[]): Promise<number> {
  const found = await findOutsideChanges(transaction, dir, paths);
  const others = paths && found.length > 0 ? await findOutsideChanges(transaction, dir).catch(() => []) : [];
  const given = new Set(paths);
  const all = [...others.filter(({ drift }) => !given.has(drift.path)), ...found].sort(compareByTime);
  await transaction.record(dir, all);
  return all.length;
}

/** Once a file with a secret in its name is deleted, the history no longer needs that name. */
async function maskDeletedNames(transaction: Transaction, folder: string, plan: Plan): Promise<void> {
  const deleted = plan.flatMap(({ path, before, after }) => (before && after === null ? { path, text: before } : []));
  const words = await findSecretWordsInNames(deleted);
  if (words.length > 0) await transaction.rewrite(maskUnusedNameWords(await transaction.history(folder), words), []);
}

/** Applies the plan that `build` drafts as one change. Text editors take no lock, so it retries on a conflict. */
export async function commitInTransaction<T>(
  transaction: Transaction,
  { folders, unrecorded, ...options }: CommitOptions,
  build: Build<T>,
): Promise<Committed<T>> {
  for (let attempt = 1; ; attempt++) {
    const draft = new Draft(transaction);
    const result = await build(draft);
    const plan = draft.plan();
    if (plan.length === 0) return { result };
    for (const folder of folders) {
      const paths = plan.flatMap(({ path }) => (isInside(folder, path) ? [path] : []));
      // Record outside deletions now too. They have no timestamp, so later they would seem newer than this change.
      const watched = new Set([...paths, ...((paths.length > 0 && (await transaction.deleted?.(folder))) || [])]);
      if (watched.size > 0) await recordOutsideChanges(transaction, folder, [...watched]);
    }
    const skipped = new Set(unrecorded);
    const recorded = plan.filter(({ path }) => !skipped.has(path));
    const diffs = recorded.map((file) =>
      createMaskedDiff(folders.find((folder) => isInside(folder, file.path)) ?? folders[0], file),
    );
    const at = new Date().toISOString();
    const change = { id: fingerprint(at + Math.random()), at, ...options, maskedBy, files: await Promise.all(diffs) };
    try {
      await transaction.apply(plan, change);
    } catch (error) {
      if (errorCode(error) !== "conflict" || attempt === MAX_ATTEMPTS) throw error;
      continue;
    }
    await maskDeletedNames(transaction, folders[0], recorded);
    return { result, change };
  }
}

export const commit = <T>(store: Store, options: CommitOptions, build: Build<T>): Promise<Committed<T>> =>
  store.write((transaction) => commitInTransaction(transaction, options, build));

/** Commits a change to one memory folder. The result gets the change's id, unless there was nothing to change. */
export async function commitToFolder<T extends object>(
  { store, dir, actor }: { store: Store; dir: string; actor: string },
  action: string,
  build: Build<T>,
): Promise<T & { change?: string }> {
  const { result, change } = await commit(store, { folders: [dir], actor, action }, build);
  return { ...result, change: change?.id };
}
