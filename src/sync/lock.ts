import fs from "node:fs";
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { withLock } from "../changes/folder/lock.ts";
import { tryWrite } from "../changes/folder/write-error.ts";
import { readText } from "../system/files.ts";
import { makeDataFolder } from "../workspace/data-folder.ts";
import { type DataFolder, SYNC_FOLDER, type SyncState, serializeState, statePath } from "./state.ts";

/** Runs `work` under the sync lock. The `scratch` folder is deleted afterwards, and before in case a run was killed. */
export function withSyncLock<T>(data: DataFolder, work: (scratch: string) => Promise<T>): Promise<T> {
  const folder = makeDataFolder(data, SYNC_FOLDER);
  const scratch = path.join(folder, "scratch");
  const clear = (): void => {
    if (fs.existsSync(scratch))
      tryWrite(scratch, () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  };
  return withLock(path.join(folder, "lock"), true, async () => {
    clear();
    try {
      return await work(scratch);
    } finally {
      clear();
    }
  });
}

/** Saves the states of several projects atomically. Null deletes a state. The caller must have the sync lock. */
export async function saveStates(data: DataFolder, getStates: () => [string, SyncState | null][]): Promise<void> {
  await applyPlan(data, () =>
    getStates().map(([root, state]) => {
      const file = statePath(data, root);
      return { path: file, before: readText(file) ?? null, after: state && serializeState(state) };
    }),
  );
}

export const saveState = (data: DataFolder, root: string, state: SyncState | null): Promise<void> =>
  saveStates(data, () => [[root, state]]);
