// Installs or uninstalls several hosts at once.
import { checkHostName, HOST_NAMES } from "../hosts/names.ts";
import type { HostName } from "../hosts/transcript.ts";
import { CarryoverError } from "../system/errors.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { findHosts, type HostChange, installHost, uninstallHost } from "./install.ts";
import { type ArchiveStart, removeLeftovers, startArchive } from "./leftovers.ts";
import { installedHosts } from "./record.ts";

export interface SetUpOptions {
  /** By default, `install` takes the hosts that it finds, and `uninstall` takes all hosts. */
  hosts?: string[];
  dryRun?: boolean;
}

export interface Installation extends ArchiveStart {
  hosts: HostChange[];
}

const namedHosts = (hosts?: string[]): HostName[] | undefined =>
  hosts?.length ? [...new Set(hosts.map(checkHostName))] : undefined;

export async function install(workspace: Workspace, { hosts, dryRun }: SetUpOptions = {}): Promise<Installation> {
  const changes: HostChange[] = [];
  for (const host of namedHosts(hosts) ?? (await findHosts(workspace)))
    changes.push(await installHost(workspace, host, { dryRun }));
  if (changes.length === 0) {
    throw new CarryoverError("not-found", "No agent was found on this machine.", {
      hint: "Name one, as in `carryover install claude-code`.",
    });
  }
  if (changes.every(({ failure }) => failure)) return { hosts: changes, archive: "off" };
  return { hosts: changes, ...(await startArchive(workspace, dryRun)) };
}

export async function uninstall(workspace: Workspace, { hosts, dryRun }: SetUpOptions = {}): Promise<HostChange[]> {
  const wasInstalled = installedHosts(workspace).length > 0;
  const changes: HostChange[] = [];
  for (const host of namedHosts(hosts) ?? HOST_NAMES) changes.push(await uninstallHost(workspace, host, { dryRun }));
  if (wasInstalled && installedHosts(workspace).length === 0) await removeLeftovers(workspace);
  return namedHosts(hosts) ? changes : changes.filter(({ files, failure }) => files.length > 0 || failure);
}
