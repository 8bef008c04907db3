import { useState } from "preact/hooks";
import type { Folding } from "../../notes/index/fold.ts";
import { count } from "../../system/format.ts";
import type { Failure } from "../calls.ts";
import { callInProject, refresh } from "./library.ts";
import { route } from "./route.ts";
import { createSharedState } from "./shared-state.ts";

export interface Outcome {
  message: string;
  /** The change that can be undone. */
  change?: string;
}

/** What the last action did, and in which project. */
export const notice = createSharedState<(Outcome & { project?: string }) | undefined>(undefined);

/** Runs a change, says what it did, and has each view look again. A failure is for the caller to show. */
export function useAction() {
  const [state, setState] = useState<{ busy?: boolean; error?: Failure }>({});
  async function run(work: () => Promise<Outcome | undefined>, project = route.get().project): Promise<void> {
    if (state.busy) return;
    setState({ busy: true });
    try {
      const outcome = await work();
      notice.set(outcome && { ...outcome, project });
      setState({});
      refresh();
    } catch (error) {
      setState({ error: error as Failure });
    }
  }
  return { ...state, run };
}

export async function undo(project: string | undefined, id: string): Promise<Outcome> {
  const { undone, masked } = await callInProject(project, "undo", id);
  const secrets =
    masked.length > 0
      ? ` The history keeps no secret, so ${count(masked.length, "file")} came back with [masked] in its place.`
      : "";
  return { message: `Took back the ${undone.action}.${secrets}` };
}

/** What a change did to a full index, to follow the change's own message. */
export const describeFolding = (folding: Folding | undefined): string =>
  (folding?.moved
    ? ` To make room in the index, ${count(folding.moved, "entry", "entries")} moved to further pages.`
    : "") +
  (folding?.cutLines ? ` The index is too long: ${count(folding.cutLines, "line")} at its end will not load.` : "");
