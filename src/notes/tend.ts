import { commitIn, recordOutsideChanges } from "../changes/commit.ts";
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
  try {
    return await store.write(
      async (transaction) => {
        const recorded = await recordOutsideChanges(transaction, dir);
        if (!fold) return { recorded };
        const { result, change } = await commitIn(transaction, { folders: [dir], actor, action: "fold" }, (draft) =>
          keepWithinLimits(draft, dir),
        );
        return { recorded, folding: result, change: change?.id };
      },
      { wait: false },
    );
  } catch (error) {
    if (codeOf(error) === "busy") return undefined;
    throw error;
  }
}
