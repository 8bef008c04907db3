import { applyPlan } from "../changes/apply.ts";
import { maskSecrets } from "../secrets/index.ts";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { redactAddress } from "../system/git-address.ts";
import { refuseIfAgent } from "../workspace/started-by-agent.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { saveState, withSyncLock } from "./lock.ts";
import { applyOptions, notSetUpError, type SyncOptions } from "./options.ts";
import { followRelinks } from "./relink.ts";
import { maskReport, type Synced } from "./report.ts";
import { type Folders, runRounds } from "./rounds.ts";
import { readState, type SyncState, stateKey } from "./state.ts";

/** Syncs the project. A failure is recorded in the sync state, so that `--status` and the overview can show it. */
export async function sync(workspace: Workspace, folders: Folders, options: SyncOptions): Promise<Synced> {
  const [{ env }, root] = [workspace, stateKey(workspace, options)];
  if (options.remote !== undefined || options.name !== undefined) refuseIfAgent(env, "sync REMOTE");
  if (options.auto) refuseIfAgent(env, "sync --auto");
  if (!options.dryRun) {
    // Applying an empty plan finishes an interrupted undo. Otherwise sync would send its removal of the relinked notes.
    if (readState(workspace, root)?.relinkedFrom) await applyPlan(workspace, []);
    await followRelinks(workspace);
  }
  if (!readState(workspace, root)) {
    if (options.remote === undefined) throw notSetUpError(options);
    await folders.open();
  }
  return withSyncLock(workspace, async (scratch) => {
    const save = async (state: SyncState) => options.dryRun || saveState(workspace, root, state);
    const known = readState(workspace, root);
    const chosen = await applyOptions(workspace, options, known);
    // Keep a working remote until the new one has worked too, so that a typo does no harm.
    const working = known?.lastSuccess && known.remote !== chosen.remote ? known : undefined;
    if (!working && JSON.stringify(chosen) !== JSON.stringify(known)) await save(chosen);
    try {
      const began = Date.now();
      const { state, report } = await runRounds(workspace, folders, options, chosen, scratch);
      const cleanAtMs = report.held.length === 0 ? began : undefined;
      // Nobody reads the output of a background sync.
      const conflicts = options.background ? state.conflicts : undefined;
      await save({ ...state, lastSuccess: new Date().toISOString(), cleanAtMs, conflicts, failure: undefined });
      return await maskReport(report);
    } catch (error) {
      // The message may name a file on the remote, or quote the remote's answer.
      const message = await maskSecrets(errorMessage(error));
      if (error instanceof Error && message !== errorMessage(error)) error.message = message;
      if (working) {
        await save(working);
        const hint = `Nothing is lost, and ${options.scope === "global" ? "the global notes still sync" : "this project still syncs"} with ${redactAddress(working.remote)}.`;
        throw error instanceof CarryoverError ? new CarryoverError(error.code, error.message, { hint }) : error;
      }
      const failure = { at: new Date().toISOString(), message };
      // If saving fails too, the original error is still the one to report.
      await save({ ...(readState(workspace, root) ?? chosen), failure }).catch(() => undefined);
      throw error;
    }
  });
}
