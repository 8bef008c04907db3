import { commitIn, type Intent, recordOutsideChanges } from "../changes/commit.ts";
import type { Transaction } from "../changes/store.ts";
import { codeOf } from "../system/errors.ts";
import type { NoteFolder } from "./folder.ts";
import type { Folding } from "./index/fold.ts";
import { keepWithinLimits } from "./index/list.ts";

export interface Tended {
  /** How many files others had changed. */
  recorded: number;
  folding?: Folding;
  /** The id of the fold. */
  change?: string;
}

/** Never waits: where another writer holds the lock it does nothing, and returns undefined. */
export async function tend({ store, dir, actor }: NoteFolder, fold: boolean): Promise<Tended | undefined> {
  async function work(transaction: Transaction): Promise<Tended> {
    const recorded = await recordOutsideChanges(transaction, dir);
    if (!fold) return { recorded };
    const intent: Intent = { folders: [dir], actor, action: "fold" };
    const { result, change } = await commitIn(transaction, intent, (draft) => keepWithinLimits(draft, dir));
    return { recorded, folding: result, change: change?.id };
  }
  return store
    .write(work, { wait: false })
    .catch((error) => (codeOf(error) === "busy" ? undefined : Promise.reject(error)));
}
