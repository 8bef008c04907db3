// Reads from each host's settings when it deletes its own transcripts.
import { HOSTS } from "../hosts/index.ts";
import { DEFAULT_CLEANUP_DAYS, NO_CLEANUP, type TranscriptOrigin } from "../hosts/retention.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { RetentionLimit } from "./archive/settings.ts";
import type { Source } from "./source.ts";

/** Tells when the source's host may delete its transcript, according to the host's current settings. */
export async function findCleanupRule(workspace: Workspace, { host, scope }: Source, origin: TranscriptOrigin) {
  return (await HOSTS[host].loadRetention?.())?.cleanupRule(workspace, origin, scope) ?? NO_CLEANUP;
}

/** Finds a retention period that the user has set below the default. Such a user may not want an archive. */
export async function findShortenedPeriod(workspace: Workspace): Promise<RetentionLimit | undefined> {
  for (const host of Object.values(HOSTS)) {
    const period = (await host.loadRetention?.())?.userPeriod(host.configDir(workspace));
    if (period && period.days >= 0 && period.days < DEFAULT_CLEANUP_DAYS) return period;
  }
}
