// Updates the sync state when a project is purged or notes are erased. Taking the sync lock waits for a running sync
// and deletes the temporary repository of a killed one, which is the only place where sync stores a note's text.
import path from "node:path";
import { listFiles } from "../changes/folder/listing.ts";
import { isNoteFile, noteName } from "../notes/names.ts";
import { maskSecrets } from "../secrets/index.ts";
import { statIfExists } from "../system/files.ts";
import { redactAddress } from "../system/git-address.ts";
import { ownMemoryDir } from "../workspace/auto-memory.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { saveState, withSyncLock } from "./lock.ts";
import {
  branchName,
  globalKey,
  readState,
  readStates,
  SYNC_FOLDER,
  type SyncState,
  withMemoryFolder,
} from "./state.ts";
import { fileKey } from "./synced-commit.ts";

/** Notes that remain in the history of the remote's branch, and on any other machine that has them. */
export interface RemoteCopies {
  /** The remote's address, without credentials. */
  remote: string;
  branch: string;
  notes: string[];
}

async function findRemoteCopies({ dir, remote, names, sent }: SyncState, files: string[]): Promise<RemoteCopies> {
  const keys = new Set(sent);
  const onRemote = files.filter((file) => isNoteFile(dir, file) && keys.has(fileKey(dir, file)));
  const notes = await Promise.all(onRemote.map((file) => maskSecrets(noteName(dir, file))));
  return { remote: redactAddress(remote), branch: branchName(names[0]), notes };
}

const hasSynced = ({ dataDir }: Workspace): boolean => statIfExists(path.join(dataDir, SYNC_FOLDER)) !== undefined;

/** Stops syncing the project at `root`, which may be the `globalKey`. Returns what remains on the remote, or null if it was not synced. */
export async function removeSyncState(workspace: Workspace, root: string, dryRun: boolean) {
  async function listCopies(): Promise<RemoteCopies | null> {
    const state = readState(workspace, root);
    if (!state) return null;
    const files = listFiles(state.dir, ".md").map((file) => file.path);
    return findRemoteCopies(state, files);
  }
  if (dryRun || !hasSynced(workspace)) return listCopies();
  return withSyncLock(workspace, async () => {
    const remaining = await listCopies();
    await saveState(workspace, root, null);
    return remaining;
  });
}

/** Records erased notes, so that the next sync deletes them on the remote. Returns the copies that remain there. */
export async function recordErasedNotes(workspace: Workspace, files: string[]): Promise<RemoteCopies[]> {
  if (!hasSynced(workspace)) return [];
  // The project may have been given another folder since its last sync.
  const folders = [ownMemoryDir(workspace, workspace.root), workspace.autoMemory.dir];
  const ownDir = folders.find((dir) => files.some((file) => isNoteFile(dir, file)));
  return withSyncLock(workspace, async () => {
    const remaining: RemoteCopies[] = [];
    for (const stored of [...readStates(workspace), readState(workspace, globalKey(workspace)) ?? []].flat()) {
      const state = stored.root === workspace.root && ownDir ? withMemoryFolder(stored, ownDir) : stored;
      const keys = files.flatMap((file) => (isNoteFile(state.dir, file) ? fileKey(state.dir, file) : []));
      if (keys.length === 0) continue;
      const erased = [...new Set([...state.erased, ...keys])];
      // The last failure is cleared because its message may name an erased note.
      await saveState(workspace, state.root, { ...state, erased, failure: undefined });
      remaining.push(await findRemoteCopies(state, files));
    }
    return remaining.filter(({ notes }) => notes.length > 0);
  });
}
