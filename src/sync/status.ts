import { shown } from "./address.ts";
import { branchOf, type Link } from "./link.ts";
import { changesSince, readLocal } from "./local.ts";
import type { Left } from "./portable.ts";
import { leftOf } from "./report.ts";

export interface SyncStatus {
  /** Without its credentials. */
  remote: string;
  branch: string;
  auto: boolean;
  lastSuccess: string | null;
  /** How many files were added, changed or deleted here since. */
  unsent: number;
  held: Left[];
  /** Of the last sync, if it failed. */
  failure: { at: string; message: string } | null;
}

export async function statusOf({ dir, remote, names, auto, base, lastSuccess, failure }: Link): Promise<SyncStatus> {
  const { unsent, held } = await changesSince(dir, readLocal(dir), base);
  return {
    remote: shown(remote),
    branch: branchOf(names[0]),
    auto,
    lastSuccess: lastSuccess ?? null,
    unsent,
    held: await leftOf(dir, held),
    failure: failure ?? null,
  };
}
