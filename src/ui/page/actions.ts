import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Folding } from "../../notes/index/fold.ts";
import { count } from "../../system/format.ts";
import type { Owner } from "../calls.ts";
import type { Failure } from "../failure.ts";
import { callFor, currentOwner, refresh, useRevision } from "./library.ts";
import { baseName } from "./paths.ts";
import { createSharedState } from "./shared-state.ts";

export interface Outcome {
  message: string;
  /** The id of the change, for Undo. */
  change?: string;
  /** What Undo says that it took back, as in "Undid the approval: Forget glaze." The default is the change's command. */
  subject?: string;
  /** Undoes an action that changed no file. */
  takeBack?: () => Promise<Outcome>;
  /** Restores what the action removed from the page itself. */
  onUndone?: () => void;
}

export type ShownOutcome = Outcome & { owner: Owner };

/** The outcome of the last action, and whose memory it ran in. */
export const notice = createSharedState<ShownOutcome | undefined>(undefined);

/** After one of these, as after a refresh, a failure may no longer be true: the user has edited something, or gone elsewhere. */
const OUTDATING_EVENTS = ["input", "hashchange"];

/**
 * Runs an action, shows its outcome and refreshes every view. The caller must show `error`. A failure removes the last
 * outcome from the screen, where it would seem to be this action's.
 */
export function useAction({ keepsNotice = false } = {}) {
  const [state, setState] = useState<{ busy?: boolean; error?: Failure }>({});
  const isRunning = useRef(false);
  const clearError = (): void => setState((now) => (now.error ? {} : now));
  useLayoutEffect(clearError, [useRevision()]);
  useLayoutEffect(() => {
    if (!state.error) return;
    for (const type of OUTDATING_EVENTS) addEventListener(type, clearError);
    return () => {
      for (const type of OUTDATING_EVENTS) removeEventListener(type, clearError);
    };
  }, [state.error]);

  async function run(work: () => Promise<Outcome | undefined>, owner = currentOwner()): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ busy: true });
    try {
      const outcome = await work();
      notice.set(outcome && { ...outcome, owner });
      setState({});
      refresh();
    } catch (error) {
      if (!keepsNotice) notice.set(undefined);
      setState({ error: error as Failure });
    }
    isRunning.current = false;
  }
  return { ...state, run };
}

const MAX_NAMED_FILES = 3;

/** Lists files by name, as in "glaze.md, MEMORY.md". */
export function nameFiles(paths: string[]): string {
  const names = [...new Set(paths.map(baseName))];
  const more = names.length - MAX_NAMED_FILES;
  return names.slice(0, MAX_NAMED_FILES).join(", ") + (more > 0 ? ` and ${count(more, "more file")}` : "");
}

const UNDO_VERBS = { created: "Restored", deleted: "Removed", changed: "Changed" };

export async function undo(owner: Owner, id: string, subject?: string): Promise<Outcome> {
  const { undone, change, masked } = await callFor(owner, "undo", id);
  const effects = Object.entries(UNDO_VERBS).map(([kind, verb]) => {
    const paths = change.files.flatMap((file) => (file.kind === kind ? file.path : []));
    return paths.length > 0 ? ` ${verb} ${nameFiles(paths)}.` : "";
  });
  const secrets =
    masked.length > 0
      ? ` The history does not store secrets, so they were replaced by [masked] in ${count(masked.length, "file")}.`
      : "";
  return { message: `Undid ${subject ?? `the ${undone.action}.`}${effects.join("")}${secrets}` };
}

/** Returns sentences to append to a change's message if the index was full. */
export const describeFolding = (folding: Folding | undefined): string =>
  (folding?.moved
    ? ` To make room in the index, ${count(folding.moved, "entry", "entries")} moved to index pages.`
    : "") +
  (folding?.cutLines ? ` The index is too long: ${count(folding.cutLines, "line")} at its end will not load.` : "");
