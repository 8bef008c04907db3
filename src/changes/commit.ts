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

const ATTEMPTS = 8;

export interface CommitOptions {
  /** The memory folders that it changes. A file outside them all goes into the history of the first. */
  folders: [string, ...string[]];
  actor: string;
  action: string;
  undoes?: string;
  /** Files whose text the history must not keep. */
  unrecorded?: string[];
}

export interface Committed<T> {
  result: T;
  /** Missing where there was nothing to change. */
  change?: Change;
}

const inOrder = (a: OutsideChange, b: OutsideChange): number => Date.parse(a.drift.at) - Date.parse(b.drift.at);

export async function findOutsideChanges(store: StoreReader, dir: string, paths?: string[]): Promise<OutsideChange[]> {
  const changes: OutsideChange[] = [];
  for (const drift of await store.drift(dir, paths)) {
    // The id is known before the change is recorded, so that showing the history need not write to it.
    const id = fingerprint(drift.path + drift.version);
    const files = [await createMaskedDiff(dir, drift)];
    changes.push({ drift, change: { id, at: drift.at, actor: OUTSIDE_ACTOR, action: "edit", maskedBy, files } });
  }
  return changes.sort(inOrder);
}

/**
 * Enters into the history what others have done to the folder. With `paths` it looks at the rest only if one of those
 * was changed, which shows that someone has been at work. Returns how many files.
 */
export async function recordOutsideChanges(transaction: Transaction, dir: string, paths?: string[]): Promise<number> {
  const found = await findOutsideChanges(transaction, dir, paths);
  const others = paths && found.length > 0 ? await findOutsideChanges(transaction, dir).catch(() => []) : [];
  const given = new Set(paths);
  const all = [...others.filter(({ drift }) => !given.has(drift.path)), ...found].sort(inOrder);
  await transaction.record(dir, all);
  return all.length;
}

/** Once a file with a secret in its name is deleted, the history no longer needs that name. */
async function maskDeletedNames(transaction: Transaction, folder: string, plan: Plan): Promise<void> {
  const deleted = plan.flatMap(({ path, before, after }) => (before && after === null ? { path, text: before } : []));
  const words = await findSecretWordsInNames(deleted);
  if (words.length > 0) await transaction.rewrite(maskUnusedNameWords(await transaction.history(folder), words), []);
}

/** Has `build` draft a plan, and applies it as one change. Others take no lock, so it drafts again if they got in first. */
export async function commitInTransaction<T>(
  transaction: Transaction,
  { folders, unrecorded, ...intent }: CommitOptions,
  build: (draft: Draft) => Promise<T>,
): Promise<Committed<T>> {
  for (let attempt = 1; ; attempt++) {
    const draft = new Draft(transaction);
    const result = await build(draft);
    const plan = draft.plan();
    if (plan.length === 0) return { result };
    for (const folder of folders) {
      const paths = plan.flatMap(({ path }) => (isInside(folder, path) ? [path] : []));
      // A deleted file has no time, so it is recorded now or would later pass for newer than this change.
      const watched = new Set([...paths, ...((paths.length > 0 && (await transaction.deleted?.(folder))) || [])]);
      if (watched.size > 0) await recordOutsideChanges(transaction, folder, [...watched]);
    }
    const unwanted = new Set(unrecorded);
    const recorded = plan.filter(({ path }) => !unwanted.has(path));
    const diffs = recorded.map((file) =>
      createMaskedDiff(folders.find((folder) => isInside(folder, file.path)) ?? folders[0], file),
    );
    const at = new Date().toISOString();
    const change = { id: fingerprint(at + Math.random()), at, ...intent, maskedBy, files: await Promise.all(diffs) };
    try {
      await transaction.apply(plan, change);
    } catch (error) {
      if (errorCode(error) !== "conflict" || attempt === ATTEMPTS) throw error;
      continue;
    }
    await maskDeletedNames(transaction, folders[0], recorded);
    return { result, change };
  }
}

/** Takes the store's lock, and commits. */
export const commit = <T>(
  store: Store,
  intent: CommitOptions,
  build: (draft: Draft) => Promise<T>,
): Promise<Committed<T>> => store.write((transaction) => commitInTransaction(transaction, intent, build));
