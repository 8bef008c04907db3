import type { MachinePaths } from "../workspace/machine-paths.ts";
import { openFolderStore } from "./folder/store.ts";
import type { Plan } from "./plan.ts";

/**
 * Applies a plan to files that have no history, such as a host's settings: none of their text enters carryover's
 * data. A function is called for the plan once the lock is held. Returns the plan that takes this one back.
 */
export async function applyPlan(
  places: Pick<MachinePaths, "dataDir">,
  plan: Plan | (() => Plan | Promise<Plan>),
): Promise<Plan> {
  const store = openFolderStore(places);
  try {
    return await store.write(async (transaction) => transaction.apply(Array.isArray(plan) ? plan : await plan()));
  } finally {
    store.close();
  }
}
