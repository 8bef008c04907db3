import { isNoteFile } from "../notes/names.ts";
import { SECRET_RULES_VERSION } from "../secrets/version.ts";
import { statOf } from "../system/files.ts";
import { shown } from "./address.ts";
import { branchOf, isUnchanged, keyOf, type Link } from "./link.ts";
import { changesSince, readLocal, secretsIn } from "./local.ts";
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
  /** Notes that hold a secret, and that the remote already has. */
  exposed: Left[];
  /** Of the last sync, if it failed. */
  failure: { at: string; message: string } | null;
}

/** A disk's clock may be this much coarser than the system's. */
const CLOCK_MS = 2000;

export async function statusOf(link: Link): Promise<SyncStatus> {
  const { dir, remote, names, auto, base, lastSuccess, cleanAtMs = 0, failure } = link;
  const isChecked = link.secretFreeBy === SECRET_RULES_VERSION;
  const isKnown = (file: string): boolean =>
    isChecked &&
    base?.seen[keyOf(dir, file)] !== undefined &&
    (statOf(file)?.ctimeMs ?? cleanAtMs) < cleanAtMs - CLOCK_MS;
  const local = readLocal(dir, isKnown);
  const { unsent, held } = await changesSince(dir, local, link);
  // The index is left to `sync`, since only the remote can tell which of its lines were sent.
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
