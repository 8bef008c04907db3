import fs from "node:fs";
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { writing } from "../changes/folder/failure.ts";
import { withLock } from "../changes/folder/lock.ts";
import { readText } from "../system/files.ts";
import { makeDataFolder } from "../workspace/data.ts";
import { type Data, type Link, linkPath, linkText, SYNC_FOLDER } from "./link.ts";

/** Runs `work` under the sync lock. It may create `scratch`, which is deleted afterwards, or next time after a kill. */
export function withSyncLock<T>(data: Data, work: (scratch: string) => Promise<T>): Promise<T> {
  const folder = makeDataFolder(data, SYNC_FOLDER);
  const scratch = path.join(folder, "scratch");
  const clear = (): void => {
    if (fs.existsSync(scratch))
      writing(scratch, () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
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
export async function saveLinks(data: Data, getStates: () => [string, Link | null][]): Promise<void> {
  await applyPlan(data, () =>
    getStates().map(([root, state]) => {
      const file = linkPath(data, root);
      return { path: file, before: readText(file) ?? null, after: state && linkText(state) };
    }),
  );
}

export const saveLink = (data: Data, root: string, state: Link | null): Promise<void> =>
  saveLinks(data, () => [[root, state]]);
