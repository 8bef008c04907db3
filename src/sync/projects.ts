// The parts of sync that cover all projects on this machine.
import { causeOf } from "../system/errors.ts";
import { statOf } from "../system/files.ts";
import { requirePerson } from "../workspace/agent-mark.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { checkedRemote, shown } from "./address.ts";
import { readLinks } from "./link.ts";
import type { Synced } from "./report.ts";
import type { SyncOptions } from "./sync.ts";

export interface SyncFailure {
  project: string;
  error: string;
}

const PROJECT_GONE = "The project is no longer there. See `carryover relink` and `carryover purge`.";

export async function syncProjects(
  workspace: Workspace,
  syncOne: (project: Workspace, options: SyncOptions) => Promise<Synced>,
  options: SyncOptions = {},
  roots?: string[],
): Promise<(Synced | SyncFailure)[]> {
  const { cwd, home } = workspace;
  const remote = options.remote === undefined ? undefined : checkedRemote(options.remote, cwd, home);
  const results: (Synced | SyncFailure)[] = [];
  for (const project of roots ?? readLinks(workspace).map(({ root }) => root)) {
    const there = workspaceAt(workspace, project);
    const toFailure = (error: unknown): SyncFailure => ({ project, error: causeOf(error) });
    const exists = there.root === project && statOf(project);
    results.push(exists ? await syncOne(there, { ...options, remote }).catch(toFailure) : toFailure(PROJECT_GONE));
  }
  return results;
}

/** Lists the remotes with which a sync has succeeded. */
export function listRemotes(workspace: Workspace): { address: string; label: string }[] {
  const addresses = new Set(readLinks(workspace).flatMap(({ lastSuccess, remote }) => (lastSuccess ? remote : [])));
  return [...addresses].map((address) => ({ address, label: shown(address) }));
}

export async function findOffers(
  workspace: Workspace,
  remote: string,
  listProjects: () => Promise<{ root: string | null }[]>,
  options: SyncOptions = {},
): Promise<string[]> {
  requirePerson(workspace.env, "sync REMOTE --all-projects");
  const address = checkedRemote(remote, workspace.cwd, workspace.home);
  const roots = (await listProjects()).flatMap(({ root }) => root ?? []);
  return (await import("./offers.ts")).matchingProjects(workspace, address, [workspace.root, ...roots], options);
}
