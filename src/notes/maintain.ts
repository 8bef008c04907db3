import { type CommitOptions, commitInTransaction, recordOutsideChanges } from "../changes/commit.ts";
import type { Transaction } from "../changes/store.ts";
import { errorCode } from "../system/errors.ts";
import type { NoteFolder } from "./folder.ts";
import { foldIfNeeded } from "./index/add-entries.ts";
import type { Folding } from "./index/fold.ts";

export interface MaintenanceResult {
  /** The number of files that other programs had changed. */
  recorded: number;
  folding?: Folding;
  /** The id of the change that folded the index. */
  change?: string;
}

/** Records outside edits and folds a full index. If the lock is taken, it does nothing and returns undefined. */
export async function maintainFolder(
  { store, dir, actor }: NoteFolder,
  fold: boolean,
): Promise<MaintenanceResult | undefined> {
  async function work(transaction: Transaction): Promise<MaintenanceResult> {
    const recorded = await recordOutsideChanges(transaction, dir);
    if (!fold) return { recorded };
    const options: CommitOptions = { folders: [dir], actor, action: "fold" };
    const { result, change } = await commitInTransaction(transaction, options, (draft) => foldIfNeeded(draft, dir));
    return { recorded, folding: result, change: change?.id };
  }
  return store
    .write(work, { wait: false })
    .catch((error) => (errorCode(error) === "busy" ? undefined : Promise.reject(error)));
}
