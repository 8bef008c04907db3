import fs from "node:fs";
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { writing } from "../changes/folder/failure.ts";
import { withLock } from "../changes/folder/lock.ts";
import { readText } from "../system/files.ts";
import { makeDataFolder } from "../workspace/data.ts";
import { type Data, type Link, linkPath, linkText, SYNC_FOLDER } from "./link.ts";

/** Runs `work` while no other sync can. It may make the folder `scratch`, which goes afterwards or, after a kill, next time. */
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

/** Saves links by project, all or none. Null removes one. Needs the sync lock. */
export async function saveLinks(data: Data, links: () => [string, Link | null][]): Promise<void> {
  await applyPlan(data, () =>
    links().map(([root, link]) => {
      const file = linkPath(data, root);
      return { path: file, before: readText(file) ?? null, after: link && linkText(link) };
    }),
  );
}

export const saveLink = (data: Data, root: string, link: Link | null): Promise<void> =>
  saveLinks(data, () => [[root, link]]);
