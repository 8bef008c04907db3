// Tells the user of the conflicts in background syncs, whose output nobody reads.
import { readSyncStatus } from "../library/sync.ts";
import { readState, stateKey } from "../sync/state.ts";
import { tryOrUndefined } from "../system/errors.ts";
import { count } from "../system/format.ts";
import type { HookStep } from "./call.ts";
import { openInjectedContext } from "./injected-context.ts";

/** The notice comes once a day, until a sync in the foreground has listed the conflicts or their copies are gone. */
export const announceConflicts: HookStep = async ({ runtime, workspace }) => {
  const today = openInjectedContext(workspace, new Date().toDateString());
  let total = 0;
  for (const options of [{}, { scope: "global" as const }]) {
    const state = tryOrUndefined(() => readState(workspace, stateKey(workspace, options)));
    if (state?.conflicts && today.claim(`conflicts ${state.root} ${state.conflicts}`))
      total += (await readSyncStatus(runtime, options))?.conflicts?.length ?? 0;
  }
  if (total === 0) return undefined;
  return { notice: `Sync found ${count(total, "conflict")} and kept both texts. See \`carryover sync\`` };
};
