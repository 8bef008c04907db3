import { checkHostName, HOST_NAMES } from "../hosts/names.ts";
import type { HostName } from "../hosts/transcript.ts";
import type { HostChange } from "../install/install.ts";
import type { ArchiveStart } from "../install/leftovers.ts";
import { CarryoverError } from "../system/errors.ts";
import type { Runtime } from "./runtime.ts";

export type { HostChange };

export interface SetUpOptions {
  /** By default, the hosts that are found (to install) or all (to uninstall). */
  hosts?: string[];
  dryRun?: boolean;
}

export interface Installation extends ArchiveStart {
  hosts: HostChange[];
}

const named = (hosts: string[] = []): HostName[] | undefined =>
  hosts.length > 0 ? [...new Set(hosts.map(checkHostName))] : undefined;

export const hostsApi = (runtime: Runtime) => ({
  /** Registers the hooks and the MCP server for the user, and switches the archive on. `catchUp` then fills it. */
  async install({ hosts, dryRun }: SetUpOptions = {}): Promise<Installation> {
    const workspace = runtime.workspace();
    const [{ findHosts, installHost }, { startArchive }] = await Promise.all([
      import("../install/install.ts"),
      import("../install/leftovers.ts"),
    ]);
    const changes: HostChange[] = [];
    for (const host of named(hosts) ?? (await findHosts(workspace)))
      changes.push(await installHost(workspace, host, { dryRun }));
    if (changes.length === 0) {
      throw new CarryoverError("not-found", "No agent was found on this machine.", {
        hint: "Name one, as in `carryover install claude-code`.",
      });
    }
    if (changes.every(({ failure }) => failure)) return { hosts: changes, archive: "off" };
    return { hosts: changes, ...(await startArchive(workspace, dryRun)) };
  },

  /** Takes out what `install` added. Notes, history and archived sessions stay. */
  async uninstall({ hosts, dryRun }: SetUpOptions = {}): Promise<HostChange[]> {
    const workspace = runtime.workspace();
    const [{ uninstallHost }, { installedHosts }] = await Promise.all([
      import("../install/install.ts"),
      import("../install/record.ts"),
    ]);
    const wasInstalled = installedHosts(workspace).length > 0;
    const changes: HostChange[] = [];
    for (const host of named(hosts) ?? HOST_NAMES) changes.push(await uninstallHost(workspace, host, { dryRun }));
    if (wasInstalled && installedHosts(workspace).length === 0)
      await (await import("../install/leftovers.ts")).removeLeftovers(workspace);
    return named(hosts) ? changes : changes.filter(({ files, failure }) => files.length > 0 || failure);
  },
});
