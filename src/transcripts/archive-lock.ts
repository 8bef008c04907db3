import path from "node:path";
import { withLock } from "../changes/folder/lock.ts";
import { isLate, type Pass } from "../search/pass.ts";
import { codeOf } from "../system/errors.ts";

const RETRY_MS = 5;

/** Runs `work` as the archive's only writer. With a deadline, it waits until then and throws `busy` after that. */
export async function withArchiveLock<T>(pass: Pass, work: () => T | Promise<T>): Promise<T> {
  const file = path.join(pass.workspace.dataDir, "archive.lock");
  for (;;) {
    try {
      return await withLock(file, pass.deadline === undefined, async () => work());
    } catch (error) {
      if (codeOf(error) !== "busy" || pass.deadline === undefined || isLate(pass)) throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}
