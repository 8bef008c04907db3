import { useState } from "preact/hooks";
import type { Folding } from "../../notes/index/fold.ts";
import { count } from "../../system/format.ts";
import type { Failure, Owner } from "../calls.ts";
import { callFor, currentOwner, refresh } from "./library.ts";
import { createSharedState } from "./shared-state.ts";

export interface Outcome {
  message: string;
  /** The id of the change, for Undo. */
  change?: string;
}

/** The outcome of the last action, and whose memory it ran in. */
export const notice = createSharedState<(Outcome & { owner: Owner }) | undefined>(undefined);

/** Runs an action, shows its outcome and refreshes every view. The caller must show `error`. */
export function useAction() {
  const [state, setState] = useState<{ busy?: boolean; error?: Failure }>({});
  async function run(work: () => Promise<Outcome | undefined>, owner = currentOwner()): Promise<void> {
    if (state.busy) return;
    setState({ busy: true });
    try {
      const outcome = await work();
      notice.set(outcome && { ...outcome, owner });
      setState({});
      refresh();
    } catch (error) {
      setState({ error: error as Failure });
    }
  }
  return { ...state, run };
}

export async function undo(owner: Owner, id: string): Promise<Outcome> {
  const { undone, masked } = await callFor(owner, "undo", id);
  const secrets =
    masked.length > 0
      ? ` The history does not store secrets, so they were replaced by [masked] in ${count(masked.length, "file")}.`
      : "";
  return { message: `Undid the ${undone.action}.${secrets}` };
}

/** Returns sentences to append to a change's message if the index was full. */
export const describeFolding = (folding: Folding | undefined): string =>
  (folding?.moved
    ? ` To make room in the index, ${count(folding.moved, "entry", "entries")} moved to index pages.`
    : "") +
  (folding?.cutLines ? ` The index is too long: ${count(folding.cutLines, "line")} at its end will not load.` : "");
