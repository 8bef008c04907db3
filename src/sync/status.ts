import { isNoteFile } from "../notes/names.ts";
import { SECRET_RULES_VERSION } from "../secrets/version.ts";
import { statOf } from "../system/files.ts";
import { shown } from "./address.ts";
import { branchOf, type Link } from "./link.ts";
import { changesSince, readLocal, secretsIn } from "./local.ts";
import type { Left } from "./portable.ts";
import { leftOf } from "./report.ts";
import { isUnchanged, keyOf } from "./synced-commit.ts";

export interface SyncStatus {
  /** The remote's address, without credentials. */
  remote: string;
  branch: string;
  auto: boolean;
  lastSuccess: string | null;
  /** How many local files were added, changed or deleted since the last sync. */
  unsent: number;
  held: Left[];
  /** Notes that contain a secret and are already on the remote. */
  exposed: Left[];
  /** Why the last sync failed, or null if it did not. */
  failure: { at: string; message: string } | null;
}

/** File timestamps may be this much coarser than the system clock. */
const CLOCK_SLACK_MS = 2000;

export async function statusOf(state: Link): Promise<SyncStatus> {
  const { dir, remote, names, auto, base, lastSuccess, cleanAtMs = 0, failure } = state;
  const isChecked = state.secretFreeBy === SECRET_RULES_VERSION;
  const isKnown = (file: string): boolean =>
    isChecked &&
    base?.seen[keyOf(dir, file)] !== undefined &&
    (statOf(file)?.ctimeMs ?? cleanAtMs) < cleanAtMs - CLOCK_SLACK_MS;
  const local = readLocal(dir, isKnown);
  const { unsent, held } = await changesSince(dir, local, state);
  // Only notes are checked, since it takes the remote to tell which lines of the index were sent.
  const isSent = ([file, text]: [string, string]) => isNoteFile(dir, file) && isUnchanged(base, dir, file, text);
  const exposed = await secretsIn(dir, isChecked ? [] : [...local.texts].filter(isSent));
  return {
    remote: shown(remote),
    branch: branchOf(names[0]),
    auto,
    lastSuccess: lastSuccess ?? null,
    unsent,
    held: await leftOf(dir, held),
    exposed: await leftOf(dir, exposed),
    failure: failure ?? null,
  };
}
