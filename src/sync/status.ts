import { isIndexFile } from "../notes/names.ts";
import { SECRET_RULES_VERSION } from "../secrets/version.ts";
import { statIfExists } from "../system/files.ts";
import { redactAddress } from "../system/git-address.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { countUnsentChanges, describeSecrets, readLocalFiles } from "./local-files.ts";
import { listConflicts, listSkipped, maskConflicts, type Synced } from "./report.ts";
import { branchName, isGlobalKey, type SyncState } from "./state.ts";
import type { SkippedNote } from "./syncable.ts";
import { fileKey, isUnchanged } from "./synced-commit.ts";

export interface SyncStatus {
  /** The remote's address, without credentials. */
  remote: string;
  branch: string;
  auto: boolean;
  lastSuccess: string | null;
  /** How many local files were added, changed or deleted since the last sync. */
  unsent: number;
  held: SkippedNote[]; // Local files that are not sent, each with the reason.
  /** Notes that contain a secret and are already on the remote. */
  exposed: SkippedNote[];
  /** The conflicts of syncs that could not report them, such as those in the background. */
  conflicts?: Synced["conflicts"];
  /** Why the last sync failed, or null if it did not. */
  failure: { at: string; message: string } | null;
}

/** File timestamps may be this much coarser than the system clock. */
const CLOCK_SLACK_MS = 2000;

export async function computeStatus(workspace: Workspace, state: SyncState): Promise<SyncStatus> {
  const { dir, remote, names, auto, base, lastSuccess, cleanAtMs = 0, failure } = state;
  const isBaseSecretFree = state.secretFreeBy === SECRET_RULES_VERSION;
  const isUnchangedSinceSync = (file: string): boolean =>
    isBaseSecretFree &&
    base?.seen[fileKey(dir, file)] !== undefined &&
    (statIfExists(file)?.ctimeMs ?? cleanAtMs) < cleanAtMs - CLOCK_SLACK_MS;
  const local = readLocalFiles(state, isUnchangedSinceSync);
  if (isGlobalKey(state.root)) {
    const { ours, blocked } = await (await import("./instruction-files.ts")).mergeInstructionFiles(workspace);
    for (const [file, text] of ours) local.texts.set(file, text);
    for (const [file, reason] of blocked) local.blocked.set(file, reason);
  }
  const { unsent, held } = await countUnsentChanges(local, state);
  // The index is not checked, because only the remote knows which of its lines were sent.
  const isSent = ([file, text]: [string, string]) => !isIndexFile(dir, file) && isUnchanged(base, dir, file, text);
  const exposed = await describeSecrets(dir, isBaseSecretFree ? [] : [...local.texts].filter(isSent));
  return {
    remote: redactAddress(remote),
    branch: branchName(names[0]),
    auto,
    lastSuccess: lastSuccess ?? null,
    unsent,
    held: await listSkipped(dir, held),
    exposed: await listSkipped(dir, exposed),
    ...(state.conflicts && {
      conflicts: await maskConflicts(listConflicts(state, [...local.texts.keys(), ...local.unread])),
    }),
    failure: failure ?? null,
  };
}
