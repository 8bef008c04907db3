import { statOf } from "../system/files.ts";
import { shown } from "./address.ts";
import { branchOf, keyOf, type Link } from "./link.ts";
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

/** A disk's clock may be this much coarser than the system's. */
const CLOCK_MS = 2000;

export async function statusOf(link: Link): Promise<SyncStatus> {
  const { dir, remote, names, auto, base, lastSuccess, cleanAtMs = 0, failure } = link;
  const isKnown = (file: string): boolean =>
    base?.seen[keyOf(dir, file)] !== undefined && (statOf(file)?.ctimeMs ?? cleanAtMs) < cleanAtMs - CLOCK_MS;
  const { unsent, held } = await changesSince(dir, readLocal(dir, isKnown), link);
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
