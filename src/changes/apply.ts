import type { MachinePaths } from "../workspace/machine-paths.ts";
import { openFolderStore } from "./folder/store.ts";
import type { Plan } from "./plan.ts";

/**
 * Applies a plan without recording it in the history, for files such as a host's settings, which may contain API keys.
 * If `plan` is a function, it is called once the lock is held. Returns the inverse plan.
 */
export async function applyPlan(
  machine: Pick<MachinePaths, "dataDir">,
  plan: Plan | (() => Plan | Promise<Plan>),
): Promise<Plan> {
  const store = openFolderStore(machine);
  try {
    return await store.write(async (transaction) => transaction.apply(Array.isArray(plan) ? plan : await plan()));
  } finally {
    store.close();
  }
}
