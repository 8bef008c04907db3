import fs from "node:fs";
import { applyPlan } from "../changes/apply.ts";
import { HOSTS } from "../hosts/index.ts";
import { checkHostName, HOST_NAMES, type HostName } from "../hosts/names.ts";
import { CarryoverError } from "../system/errors.ts";
import { findProgram } from "../system/programs.ts";
import { requireHome } from "../workspace/machine-paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type ArchiveStart, cleanUpDataFolder, startArchive } from "./data-folder.ts";
import { buildRegistration, launcherPath } from "./launcher.ts";
import { createEditor, planInstall, planUninstall } from "./plans.ts";
import { installedHosts } from "./record.ts";
import { updateSpareCopy } from "./spare-copy.ts";

export interface HostChange {
  host: HostName;
  /** The host's files that change. */
  files: { path: string; change: "create" | "edit" | "delete"; entries: string }[];
  leftToUser?: string; // A step that the user must still take in the host.
  /** Why nothing was changed for this host, and the entries to add by hand instead. */
  failure?: { message: string; byHand: { path: string; text: string }[] };
}

export interface SetUpOptions {
  /** By default, `install` takes the hosts that it finds, and `uninstall` takes all hosts. */
  hosts?: string[];
  dryRun?: boolean;
  /** For `install`: registers every hook as a command, even if the running MCP server could answer it. */
  commandHooks?: boolean;
}

export interface Installation extends ArchiveStart {
  hosts: HostChange[];
}

const checkHostNames = (hosts?: string[]) => (hosts?.length ? [...new Set(hosts.map(checkHostName))] : undefined);

/** Finds the hosts that have a settings folder, or a program on the PATH. */
function findHosts(workspace: Workspace): HostName[] {
  return Object.values(HOSTS)
    .filter(({ configDir, program }) => fs.existsSync(configDir(workspace)) || findProgram(program, workspace.env))
    .map(({ name }) => name);
}

async function changeHost(workspace: Workspace, host: HostName, makePlan: typeof planInstall, options: SetUpOptions) {
  const { dryRun, commandHooks } = options;
  const toolHooks = makePlan === planInstall && !commandHooks;
  const files = await buildRegistration(workspace, HOSTS[host], { toolHooks });
  requireHome(workspace.dataDir);
  try {
    const plan = makePlan(workspace, host, files);
    if (!dryRun && plan.length > 0) await applyPlan(workspace, () => makePlan(workspace, host, files));
    const changes = plan.flatMap(({ path: file, before, after }): HostChange["files"] => {
      const entries = files.find((one) => one.path === file)?.adds;
      const change = before === null ? "create" : after === null ? "delete" : "edit";
      return entries ? [{ path: file, change, entries }] : [];
    });
    return { host, files: changes };
  } catch (error) {
    if (!(error instanceof CarryoverError) || !["unreadable", "unwritable"].includes(error.code)) throw error;
    // Entries that the user adds by hand cannot rely on a launcher script that was not written.
    const direct = makePlan === planInstall && !fs.existsSync(launcherPath(workspace));
    const wanted = await buildRegistration(workspace, HOSTS[host], { direct });
    const byHand = wanted.map((file) => ({ path: file.path, text: createEditor(file).formatEntries() }));
    return { host, files: [], failure: { message: error.message, byHand } };
  }
}

export async function install(workspace: Workspace, options: SetUpOptions = {}): Promise<Installation> {
  const { hosts, dryRun } = options;
  const changes: HostChange[] = [];
  for (const host of checkHostNames(hosts) ?? findHosts(workspace)) {
    const change: HostChange = await changeHost(workspace, host, planInstall, options);
    // Hosts may later store API keys in these files.
    for (const file of change.files) if (!dryRun && file.change === "create") fs.chmodSync(file.path, 0o600);
    changes.push({ ...change, leftToUser: change.files.length > 0 ? HOSTS[host].leftToUser : undefined });
  }
  if (changes.length === 0) {
    throw new CarryoverError("not-found", "No agent was found on this machine.", {
      hint: "Name one, as in `carryover install claude-code`.",
    });
  }
  if (changes.every(({ failure }) => failure)) return { hosts: changes, archive: "off" };
  if (!dryRun) updateSpareCopy(workspace);
  return { hosts: changes, ...(await startArchive(workspace, dryRun)) };
}

export async function uninstall(workspace: Workspace, { hosts, dryRun }: SetUpOptions = {}): Promise<HostChange[]> {
  const wasInstalled = installedHosts(workspace).length > 0;
  const changes: HostChange[] = [];
  for (const host of checkHostNames(hosts) ?? HOST_NAMES)
    changes.push(await changeHost(workspace, host, planUninstall, { dryRun }));
  if (wasInstalled && installedHosts(workspace).length === 0) await cleanUpDataFolder(workspace);
  return checkHostNames(hosts) ? changes : changes.filter(({ files, failure }) => files.length > 0 || failure);
}
