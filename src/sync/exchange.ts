// One round of a sync: fetch, merge and push. The sync state is saved around each step that could be interrupted.
import type { NoteFolder } from "../notes/folder.ts";
import { INDEX_NAME, isIndexFile } from "../notes/names.ts";
import { SECRET_RULES_VERSION } from "../secrets/version.ts";
import { uniqueBy } from "../system/collections.ts";
import { CarryoverError } from "../system/errors.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { planMerge, writeMerge } from "./incoming.ts";
import { describeSecrets } from "./local-files.ts";
import { saveState } from "./lock.ts";
import { pickIndexFiles } from "./merge/index-files.ts";
import { selectOutgoing } from "./outgoing.ts";
import { listBranches, type Remote } from "./remote.ts";
import { diffTexts, displayName, listChangedFiles, listConflicts, listSkipped, type Synced } from "./report.ts";
import { createCommit, createRepository, type FetchedBranch, fetchBranch, pushCommit } from "./repository.ts";
import { isGlobalKey, type SyncState, serializeState, statePath } from "./state.ts";
import type { FileTexts } from "./syncable.ts";
import {
  fileKey,
  fingerprintFiles,
  isInstructionFile,
  isUnchanged,
  type SyncedCommit,
  treePath,
} from "./synced-commit.ts";
import { readTree, type Tree } from "./tree.ts";

export interface Round {
  workspace: Workspace;
  folder: NoteFolder;
  /** Finds the project's memory folder again, since it may change during the fetch. */
  openFolder(): Promise<NoteFolder>;
  remote: Remote;
  name: string; // The branch's name, without the `carryover/` prefix.
  /** The branch's newest commit when the remote was listed. Undefined if the branch does not exist yet. */
  listed: string | undefined;
  dryRun?: boolean;
}

/** Fetches the branch's newest commit and its notes, and works out the merge base. */
function fetchRemoteSide({ remote, name, listed }: Round, { root, dir, pushing, base }: SyncState) {
  const read = (commit: string): Tree => readTree(remote, commit, dir, isGlobalKey(root));
  createRepository(remote, listed);
  const known = [pushing ?? [], base ?? []].flat();
  const { tip, synced, bySync }: Partial<FetchedBranch> = listed ? fetchBranch(remote, name, listed, known) : {};
  const { texts, refused }: Tree = tip ? read(tip) : { texts: new Map(), refused: [] };
  // If someone emptied the branch by hand, treat that as an accident and not as a request to delete every note.
  const hasBase = synced && (bySync || [...texts.keys()].some((file) => !isIndexFile(dir, file)));
  const oldTexts = hasBase ? (synced.commit === tip ? texts : read(synced.commit).texts) : undefined;
  // The merge base has the files that this folder received from the last synced commit. If the remote has lost that
  // commit, it has the remote's files that are unchanged since then. A merge deletes only files that are in the base.
  const mergeBase: FileTexts = new Map();
  const unusable = new Set(refused.map((skipped) => skipped.name));
  for (const [file, text] of oldTexts ?? texts) {
    // A note that can no longer be synced, for example because it became a symlink, must not count as deleted.
    if (unusable.has(treePath(dir, file))) continue;
    if ((oldTexts && isIndexFile(dir, file)) || isUnchanged(synced ?? base, dir, file, text)) mergeBase.set(file, text);
  }
  return { tip, theirs: texts, refused, mergeBase, rewritten: base !== undefined && !oldTexts };
}

/** Fills in `report` and returns the state to save, or undefined if another machine pushed first. */
export async function exchange(round: Round, initial: SyncState, report: Synced): Promise<SyncState | undefined> {
  const { workspace, openFolder, folder, remote, name, dryRun } = round;
  const { dir, root } = initial;
  const { tip, theirs, refused, mergeBase, rewritten } = fetchRemoteSide(round, initial);

  function describeCommit(commit: string, texts: FileTexts, blocked: Map<string, string>): SyncedCommit {
    // An instruction file that is left alone loses its merge base, so that removing a link is not taken for a deletion.
    const keepsBase = (file: string, text: string) => !isInstructionFile(dir, file) && mergeBase.get(file) === text;
    const received = [...texts].filter(([file, text]) => !blocked.has(file) || keepsBase(file, text));
    return { commit, seen: fingerprintFiles(dir, received), ...(received.length < texts.size && { partial: true }) };
  }
  const markAsSent = (state: SyncState, texts: FileTexts): SyncState => ({
    ...state,
    sent: [...new Set([...state.sent, ...[...texts.keys()].map((file) => fileKey(dir, file))])],
  });

  const { merge, state } = await folder.store.write(async (transaction) => {
    // Another project may have saved in this folder during the fetch.
    if ((await openFolder()).dir !== dir)
      throw new CarryoverError("conflict", "The memory folder changed during the sync.");
    const merge = await planMerge(transaction, workspace, initial, mergeBase, theirs);
    const base = tip === undefined ? undefined : describeCommit(tip, theirs, merge.blocked);
    const cleared = { pushing: undefined, formerDir: undefined, secretFreeBy: undefined };
    const state = markAsSent({ ...initial, base, ...cleared }, theirs);
    for (const copy of merge.conflicts.values())
      state.conflicts = [...new Set(state.conflicts).add(fileKey(dir, copy))];
    const record = { path: statePath(workspace, root), text: serializeState(state) };
    if (!dryRun) report.changes.push(...(await writeMerge(transaction, folder, merge.ours, merge.texts, record)));
    return { merge, state };
  });
  const { texts, held } = await selectOutgoing(dir, merge.texts, theirs, merge.blocked);
  const knownSecretFree = initial.secretFreeBy === SECRET_RULES_VERSION ? initial.base : undefined;
  const unchecked = [...theirs].filter(([file, text]) => !isUnchanged(knownSecretFree, dir, file, text));
  const exposed = await describeSecrets(dir, unchecked);
  const changedHere = listChangedFiles(dir, merge.ours, merge.texts);
  const onlyRepairedIndex = changedHere.length > 0 && !merge.restored && diffTexts(mergeBase, theirs).size === 0;
  const received = changedHere.filter(({ name }) => !onlyRepairedIndex || name !== INDEX_NAME);
  report.received = uniqueBy([...received, ...report.received], ({ name }) => name);
  const unreported = listConflicts(state, merge.texts.keys());
  const found = [...merge.conflicts].map(([file, copy]) => ({
    name: displayName(dir, file),
    copy: displayName(dir, copy),
  }));
  report.conflicts = uniqueBy([...unreported, ...report.conflicts, ...found], (one) => one.copy);
  Object.assign(report, { refused, held: await listSkipped(dir, held), exposed: await listSkipped(dir, exposed) });
  if (dryRun && tip && isGlobalKey(root)) report.remoteCommit = tip;
  if (merge.restored) report.restored = true;
  if (rewritten) report.rewritten = true;
  if (onlyRepairedIndex) report.mended = true;

  // Record the local index, including the lines that are not sent, so that those lines do not count as unsent later.
  const syncedFiles = new Map([...texts].filter(([file]) => !isIndexFile(dir, file)));
  for (const [file, text] of pickIndexFiles(dir, merge.texts)) syncedFiles.set(file, text);
  const changes = diffTexts(theirs, texts);
  const commit = changes.size > 0 && !dryRun ? createCommit(remote, tip, dir, changes) : tip;
  const synced = commit === undefined ? undefined : describeCommit(commit, syncedFiles, merge.blocked);
  if (commit && commit !== tip) {
    await saveState(workspace, root, markAsSent({ ...state, pushing: synced }, texts));
    try {
      pushCommit(remote, name, commit, tip);
    } catch (error) {
      const currentTip = listBranches(remote).get(name);
      if (currentTip === tip) throw error;
      if (currentTip !== commit) return undefined;
    }
  }
  report.sent = listChangedFiles(dir, theirs, texts);
  const wasReplaced = (file: string): boolean => texts.get(file) !== theirs.get(file) && !isIndexFile(dir, file);
  const secretFreeBy = [...exposed.keys()].every(wasReplaced) ? SECRET_RULES_VERSION : undefined;
  return markAsSent({ ...state, base: synced, erased: [], secretFreeBy }, texts);
}
