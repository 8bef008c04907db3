// Moves a project's sync state with a relink, and back on undo. The state may contain a password, so it stays out of
// the history. Instead, the relink creates an empty marker file. The state is in the new place while that file exists.
import fs from "node:fs";
import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import { saveState, saveStates, withSyncLock } from "./lock.ts";
import { type DataFolder, readState, readStates, SYNC_FOLDER, type SyncState } from "./state.ts";

const isRelinked = ({ dataDir }: DataFolder, { relinkTo }: SyncState): boolean =>
  relinkTo !== undefined && fs.existsSync(path.join(dataDir, SYNC_FOLDER, relinkTo.marker));

/**
 * Records the destination of the sync state of `from`, and returns the marker file that triggers the move. `movedNotes`
 * is the folder whose notes move to `to.dir`, if there is one.
 */
export async function prepareRelink(
  data: DataFolder,
  from: string,
  to: { root: string; dir: string },
  movedNotes: string | undefined,
): Promise<string | undefined> {
  if (!readState(data, from)) return undefined;
  return withSyncLock(data, async () => {
    const state = readState(data, from);
    if (!state || isRelinked(data, state)) return undefined;
    const marker = `relink-${fingerprint(String(Math.random()))}`;
    // If the synced notes stay behind, the state keeps its old folder, so that the next sync notices the change.
    const dir = state.dir === movedNotes ? to.dir : state.dir;
    await saveState(data, from, { ...state, relinkTo: { root: to.root, dir, marker } });
    return path.join(data.dataDir, SYNC_FOLDER, marker);
  });
}

/** Returns the state to save for each project, so that `state` ends up under the right one. Null deletes a state. */
function planStateMoves(data: DataFolder, state: SyncState): [string, SyncState | null][] {
  const { relinkTo, relinkedFrom, ...rest } = state;
  if (relinkTo && isRelinked(data, state)) {
    const { root, dir } = relinkTo;
    // A project that is already synced at its new place keeps that sync.
    const own = readState(data, root);
    return [
      [root, { ...(own ?? { ...rest, root, dir }), relinkedFrom: { link: state, wasSynced: own !== undefined } }],
      [state.root, null],
    ];
  }
  if (!relinkedFrom || isRelinked(data, relinkedFrom.link)) return [];
  // An undo restores the notes as they were at the relink, which is what the earlier state describes.
  const earlier = readState(data, relinkedFrom.link.root) ?? relinkedFrom.link;
  return [
    [earlier.root, earlier],
    [state.root, relinkedFrom.wasSynced ? rest : null],
  ];
}

/** Moves the sync state of each project that was relinked, or whose relink was undone. Otherwise it writes nothing. */
export async function followRelinks(data: DataFolder): Promise<void> {
  // A damaged file is reported by the sync of its own project, and must not stop the others.
  const nextMoves = (): [string, SyncState | null][] =>
    readStates(data, { skipDamaged: true })
      .map((state) => planStateMoves(data, state))
      .find((moves) => moves.length > 0) ?? [];
  while (nextMoves().length > 0) await withSyncLock(data, () => saveStates(data, nextMoves));
}
