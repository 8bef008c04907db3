// What carryover itself holds of a project, apart from the cache and the archive.
import path from "node:path";
import { followedFolders, unfollow } from "../../changes/folder/following.ts";
import type { Change, FileDiff, Store, StoreReader, Transaction } from "../../changes/store.ts";
import { eraseFromHistory } from "../../notes/erase.ts";
import { isNoteFile } from "../../notes/names.ts";
import { isInside } from "../../system/paths.ts";
import { dataChange, RECORDS } from "../../transcripts/records.ts";
import { defaultFolder } from "../../workspace/auto-memory.ts";
import { readData } from "../../workspace/data.ts";
import { TRUST } from "../../workspace/trust.ts";
import { type Workspace, workspaceAt } from "../../workspace/workspace.ts";

/** `memoryDirs` lacks a folder whose notes stay. Of its history, only the changes to the project's instruction files go. */
export interface Purged {
  root: string;
  memoryDirs: string[];
  /** Its subagents' memory folders. They lie in the working folder, so their files stay. */
  agentDirs: string[];
}

const AGENT_HOMES = ["agent-memory", "agent-memory-local"];

export function agentFolders(workspace: Workspace, owns: (folder: unknown) => boolean): string[] {
  return followedFolders(workspace).filter((dir) => {
    const cwd = path.resolve(dir, "../../..");
    const isAgents = AGENT_HOMES.some((name) => path.dirname(dir) === path.join(cwd, ".claude", name));
    return isAgents && !isInside(workspace.configDir, dir) && owns(cwd);
  });
}

/** The project's changes, each with only the files that stay in the history. */
async function remainders(store: StoreReader, workspace: Workspace, purged: Purged): Promise<Change[]> {
  const { root, memoryDirs, agentDirs } = purged;
  const folders = [defaultFolder(workspace, root), ...memoryDirs, workspaceAt(workspace, root).autoMemory.dir];
  const isOwn = ({ folder, path: file }: FileDiff): boolean =>
    memoryDirs.includes(folder) || agentDirs.includes(folder) || (!isInside(folder, file) && isInside(root, file));
  const changes: Change[] = [];
  for (const folder of new Set([...folders, ...agentDirs])) {
    for (const change of (await store.history(folder)).filter(({ files }) => files.some(isOwn))) {
      // A note that was moved away is another project's now. The other side of any other change is this one's past.
      const keepsRest = change.action === "move" || !memoryDirs.includes(folder);
      changes.push({ ...change, files: keepsRest ? change.files.filter((diff) => !isOwn(diff)) : [] });
    }
  }
  return changes;
}

/** With the changes that others have made since, whose earlier text the history holds too. */
export async function countChanges(store: StoreReader, workspace: Workspace, purged: Purged): Promise<number> {
  const outside = (await Promise.all(purged.memoryDirs.map((dir) => store.drift(dir)))).flat();
  return (await remainders(store, workspace, purged)).length + outside.length;
}

/** Follows each note back to any project that it came from. Returns the paths that the notes have had. */
async function eraseNotes(transaction: Transaction, dir: string): Promise<string[]> {
  const notes = new Set((await transaction.drift(dir)).map((file) => file.path));
  for (const { action, files } of (await transaction.history(dir)).toReversed()) {
    for (const diff of files.filter((one) => isNoteFile(dir, one.path))) {
      if (action === "move" && diff.kind === "deleted") notes.delete(diff.path);
      else notes.add(diff.path);
    }
  }
  return eraseFromHistory(transaction, dir, [...notes]);
}

/** Call it once the memory folder is deleted. Returns the paths whose text the cache must forget. */
export function eraseOwnData(store: Store, workspace: Workspace, purged: Purged): Promise<string[]> {
  const { root, memoryDirs, agentDirs } = purged;
  return store.write(async (transaction) => {
    const whole = (await remainders(transaction, workspace, purged)).filter(({ files }) => files.length === 0);
    const erased = [...memoryDirs];
    for (const dir of memoryDirs) erased.push(...(await eraseNotes(transaction, dir)));
    const changes = [...(await remainders(transaction, workspace, purged)), ...whole];
    if (changes.length > 0) await transaction.rewrite(changes, []);
    unfollow(workspace, [...memoryDirs, ...agentDirs]);

    const without = (record: Record<string, string>) =>
      Object.fromEntries(Object.entries(record).filter((entry) => !entry.includes(root)));
    const [{ projects }, { worktrees, moved }] = [readData(workspace, TRUST), readData(workspace, RECORDS)];
    await transaction.apply([
      ...(root in projects ? [dataChange(workspace, TRUST, () => ({ projects: without(projects) }))] : []),
      ...(Object.values({ ...worktrees, ...moved }).includes(root)
        ? [dataChange(workspace, RECORDS, () => ({ worktrees: without(worktrees), moved: without(moved) }))]
        : []),
    ]);
    return [...erased, ...agentDirs, ...AGENT_HOMES.map((name) => path.join(root, ".claude", name))];
  });
}
