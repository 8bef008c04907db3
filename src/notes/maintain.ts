import { type CommitOptions, commitInTransaction, recordOutsideChanges } from "../changes/commit.ts";
import type { Transaction } from "../changes/store.ts";
import { errorCode } from "../system/errors.ts";
import type { NoteFolder } from "./folder.ts";
import { foldIfNeeded } from "./index/add-entries.ts";
import type { Folding } from "./index/fold.ts";

export interface MaintenanceResult {
  /** How many files others had changed. */
  recorded: number;
  folding?: Folding;
  /** The id of the fold. */
  change?: string;
}

/** Never waits: where another writer holds the lock it does nothing, and returns undefined. */
export async function maintainFolder(
  { store, dir, actor }: NoteFolder,
  fold: boolean,
): Promise<MaintenanceResult | undefined> {
  async function work(transaction: Transaction): Promise<MaintenanceResult> {
    const recorded = await recordOutsideChanges(transaction, dir);
    if (!fold) return { recorded };
    const intent: CommitOptions = { folders: [dir], actor, action: "fold" };
    const { result, change } = await commitInTransaction(transaction, intent, (draft) => foldIfNeeded(draft, dir));
    return { recorded, folding: result, change: change?.id };
  }
  return store
    .write(work, { wait: false })
    .catch((error) => (errorCode(error) === "busy" ? undefined : Promise.reject(error)));
}
