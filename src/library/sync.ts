// Connects sync to the memory folder, and to `purge` and `relink`, which may not import `sync/` themselves.
import type { SyncOptions } from "../sync/sync.ts";
import type { ProjectSync } from "../upkeep/purge/purge.ts";
import type { RelinkSync } from "../upkeep/relink/relink.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { diskStore, openFolder, openUnsharedFolder, requireProjectFolder, usesProjectFolder } from "./note-folders.ts";
import type { Runtime } from "./runtime.ts";

const readSyncState = async (workspace: Workspace) =>
  (await import("../sync/state.ts")).readState(workspace, workspace.root);

export async function startAutoSync(workspace: Workspace): Promise<boolean> {
  if (!workspace.autoMemory.enabled || !(await readSyncState(workspace))?.auto) return false;
  (await import("../sync/background.ts")).startBackgroundSync(workspace);
  return true;
}

export async function readSyncStatus(runtime: Runtime) {
  const state = await readSyncState(runtime.workspace());
  if (!state) return null;
  // The status is shown even if the notes may not be used, for example when memory is off.
  const { dir } = usesProjectFolder(runtime) ? await openFolder(runtime).catch(() => state) : state;
  const { withMemoryFolder } = await import("../sync/state.ts");
  return (await import("../sync/status.ts")).computeStatus(withMemoryFolder(state, dir));
}

export async function syncProject(runtime: Runtime, workspace: Workspace, options: SyncOptions) {
  requireProjectFolder(runtime, "sync");
  /** Lists the other project's notes that stayed in the shared folder `dir` when this project was separated. */
  async function othersNotesIn(dir: string): Promise<string[]> {
    const { findNoteOwners } = await import("../upkeep/sharing/authors.ts");
    const { dir: shared, authors, separated } = await findNoteOwners(workspace, await diskStore(runtime, workspace));
    if (shared !== dir || !separated.includes(workspace.root)) return [];
    return [...authors].flatMap(([file, { project, proven }]) => (proven && project !== workspace.root ? file : []));
  }
  const open = () => openUnsharedFolder(runtime, "sync", workspace);
  return (await import("../sync/sync.ts")).sync(workspace, { open, othersNotesIn }, options);
}

export async function prepareSyncRelink(workspace: Workspace): Promise<RelinkSync> {
  const { readState } = await import("../sync/state.ts");
  const { followRelinks, prepareRelink } = await import("../sync/relink.ts");
  return {
    isSynced: (from) => readState(workspace, from) !== undefined,
    prepare: (from, dir, movedNotes) => prepareRelink(workspace, from, { root: workspace.root, dir }, movedNotes),
    follow: () => followRelinks(workspace),
  };
}

export async function findSyncToPurge(workspace: Workspace, root: string): Promise<ProjectSync | undefined> {
  const { removeSyncState } = await import("../sync/stop-and-erase.ts");
  const synced = await removeSyncState(workspace, root, true);
  if (!synced) return undefined;
  const notes = synced.notes.length > 0 ? `, among them ${synced.notes.join(", ")}` : "";
  const reason = `sync stops, but the branch ${synced.branch} keeps the notes that it was sent${notes}`;
  return { copies: [{ path: synced.remote, reason }], stop: () => removeSyncState(workspace, root, false) };
}
