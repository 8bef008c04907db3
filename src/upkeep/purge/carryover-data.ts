// Erases a project from carryover's history, trust list and session records. purge.ts handles the cache and archive.

import path from "node:path";
import { listTrackedFolders, untrackFolders } from "../../changes/folder/tracked-folders.ts";
import type { Change, FileDiff, Store, StoreReader, Transaction } from "../../changes/store.ts";
import { eraseFromHistory } from "../../notes/erase-history.ts";
import { isNoteFile } from "../../notes/names.ts";
import { isInside } from "../../system/paths.ts";
import { isSamePath } from "../../system/spelling.ts";
import { planDataChange, RECORDS_FILE } from "../../transcripts/records.ts";
import { defaultMemoryDir } from "../../workspace/auto-memory.ts";
import { readData } from "../../workspace/data-folder.ts";
import { TRUST_FILE } from "../../workspace/trust.ts";
import { type Workspace, workspaceAt } from "../../workspace/workspace.ts";

/** If a folder's notes are kept, it is not in `memoryDirs`, and its history loses only changes to instruction files. */
export interface PurgedProject {
  root: string;
  memoryDirs: string[];
  /** The memory folders of its subagents. They are in the working folder, so their files are kept. */
  agentDirs: string[];
}

const AGENT_MEMORY_FOLDERS = ["agent-memory", "agent-memory-local"];

export function findAgentFolders(workspace: Workspace, owns: (folder: unknown) => boolean): string[] {
  return listTrackedFolders(workspace).filter((dir) => {
    const cwd = path.resolve(dir, "../../..");
    const isAgentMemory = AGENT_MEMORY_FOLDERS.some((name) => path.dirname(dir) === path.join(cwd, ".claude", name));
    return isAgentMemory && !isInside(workspace.configDir, dir) && owns(cwd);
  });
}

/** Returns the project's changes, each reduced to the files that stay in the history. */
async function reduceChanges(store: StoreReader, workspace: Workspace, purged: PurgedProject): Promise<Change[]> {
  const { root, memoryDirs, agentDirs } = purged;
  const folders = [defaultMemoryDir(workspace, root), ...memoryDirs, workspaceAt(workspace, root).autoMemory.dir];
  const isOwn = ({ folder, path: file }: FileDiff): boolean =>
    memoryDirs.includes(folder) || agentDirs.includes(folder) || (!isInside(folder, file) && isInside(root, file));
  const changes: Change[] = [];
  for (const folder of new Set([...folders, ...agentDirs])) {
    for (const change of (await store.history(folder)).filter(({ files }) => files.some(isOwn))) {
      // A moved note now belongs to another project, so its half of the change stays. Other changes are erased whole.
      const keepsRest = change.action === "move" || !memoryDirs.includes(folder);
      changes.push({ ...change, files: keepsRest ? change.files.filter((diff) => !isOwn(diff)) : [] });
    }
  }
  return changes;
}

/** Also counts unrecorded changes made outside carryover, since the history has those files' earlier text. */
export async function countChanges(store: StoreReader, workspace: Workspace, purged: PurgedProject): Promise<number> {
  const outside = (await Promise.all(purged.memoryDirs.map((dir) => store.drift(dir)))).flat();
  return (await reduceChanges(store, workspace, purged)).length + outside.length;
}

/** Erases each note from the history, even in projects that it came from. Returns every path that the notes had. */
async function eraseNotesFromHistory(transaction: Transaction, dir: string): Promise<string[]> {
  const notes = new Set((await transaction.drift(dir)).map((file) => file.path));
  for (const { action, files } of (await transaction.history(dir)).toReversed()) {
    for (const diff of files.filter((one) => isNoteFile(dir, one.path))) {
      if (action === "move" && diff.kind === "deleted") notes.delete(diff.path);
      else notes.add(diff.path);
    }
  }
  return eraseFromHistory(transaction, dir, [...notes]);
}

/** Call this after deleting the memory folder. Returns the paths to erase from the cache. */
export function eraseCarryoverData(store: Store, workspace: Workspace, purged: PurgedProject): Promise<string[]> {
  const { root, memoryDirs, agentDirs } = purged;
  return store.write(async (transaction) => {
    const erasedWhole = (await reduceChanges(transaction, workspace, purged)).filter(({ files }) => files.length === 0);
    const erased = [...memoryDirs];
    for (const dir of memoryDirs) erased.push(...(await eraseNotesFromHistory(transaction, dir)));
    const changes = [...(await reduceChanges(transaction, workspace, purged)), ...erasedWhole];
    if (changes.length > 0) await transaction.rewrite(changes, []);
    untrackFolders(workspace, [...memoryDirs, ...agentDirs]);

    const isRoot = (dir: string): boolean => isSamePath(dir, root);
    const without = (record: Record<string, string>) =>
      Object.fromEntries(Object.entries(record).filter((entry) => !entry.some(isRoot)));
    const [{ projects }, { worktrees, moved }] = [readData(workspace, TRUST_FILE), readData(workspace, RECORDS_FILE)];
    const plan = Object.keys(projects).some(isRoot)
      ? [planDataChange(workspace, TRUST_FILE, () => ({ projects: without(projects) }))]
      : [];
    if (Object.values({ ...worktrees, ...moved }).some(isRoot))
      plan.push(
        planDataChange(workspace, RECORDS_FILE, () => ({ worktrees: without(worktrees), moved: without(moved) })),
      );
    await transaction.apply(plan);
    return [...erased, ...agentDirs, ...AGENT_MEMORY_FOLDERS.map((name) => path.join(root, ".claude", name))];
  });
}
