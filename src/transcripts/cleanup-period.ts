// When each host is set to delete a transcript.
import { HOSTS, type HostName } from "../hosts/index.ts";
import { type CleanupRule, HOST_DAYS, NO_CLEANUP, type TranscriptOrigin } from "../hosts/retention.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Limit } from "./retention.ts";

export type CleanupRules = (host: HostName, origin: TranscriptOrigin, project: string) => CleanupRule;

const loadRetentions = () =>
  Promise.all(Object.values(HOSTS).map(async (host) => [host.name, await host.loadRetention?.()] as const));

/** Returns a function that tells when a host may delete a transcript, by its present settings. */
export async function loadCleanupRules(workspace: Workspace): Promise<CleanupRules> {
  const retentions = new Map(await loadRetentions());
  return (host, origin, project) => retentions.get(host)?.cleanupRule(workspace, origin, project) ?? NO_CLEANUP;
}

/** The user's own period in any host, if it is under the default. Someone who shortened it may not want an archive. */
export async function shortUserPeriod(workspace: Workspace): Promise<Limit | undefined> {
  const periods = (await loadRetentions()).flatMap(([, retention]) => retention?.userPeriod(workspace) ?? []);
  return periods.find(({ days }) => days >= 0 && days < HOST_DAYS);
}
