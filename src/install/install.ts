import fs from "node:fs";
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import type { Plan } from "../changes/plan.ts";
import { HOSTS } from "../hosts/index.ts";
import { type FileRegistration, loadRegistration } from "../hosts/registration.ts";
import type { HostName } from "../hosts/transcript.ts";
import { CarryoverError } from "../system/errors.ts";
import { requireHome } from "../workspace/places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { launchOf, scriptPath } from "./launch.ts";
import { editorOf, planInstall, planUninstall } from "./plans.ts";

export interface HostChange {
  host: HostName;
  /** The host's files that change. */
  files: { path: string; change: "create" | "edit" | "delete"; entries: string }[];
  leftToUser?: string;
  /** Why nothing was changed for this host, and what to do by hand instead. */
  failure?: { message: string; byHand: { path: string; text: string }[] };
}

export interface InstallOptions {
  dryRun?: boolean | undefined;
}

/** The hosts that have a settings folder, or a program on the PATH. */
export async function findHosts(workspace: Workspace): Promise<HostName[]> {
  const onPath = (program: string): boolean =>
    (workspace.env.PATH ?? "")
      .split(path.delimiter)
      .some((dir) => dir && ["", ".cmd", ".exe"].some((ending) => fs.existsSync(path.join(dir, program + ending))));
  const found: HostName[] = [];
  for (const { name, configDir } of Object.values(HOSTS)) {
    if (fs.existsSync(configDir(workspace)) || onPath((await loadRegistration(name)).program)) found.push(name);
  }
  return found;
}

async function change(
  workspace: Workspace,
  host: HostName,
  files: FileRegistration[],
  plan: () => Plan,
  { dryRun }: InstallOptions,
): Promise<HostChange> {
  requireHome(workspace.dataDir);
  try {
    const planned = plan();
    if (!dryRun && planned.length > 0) await applyPlan(workspace, plan);
    const changes = planned.flatMap(({ path: file, before, after }) => {
      const entries = files.find((one) => one.path === file)?.adds;
      return entries
        ? [{ path: file, change: before === null ? "create" : after === null ? "delete" : "edit", entries } as const]
        : [];
    });
    return { host, files: changes };
  } catch (error) {
    if (!(error instanceof CarryoverError) || !["unreadable", "unwritable"].includes(error.code)) throw error;
    return {
      host,
      files: [],
      failure: {
        message: error.message,
        byHand: files.map((file) => ({ path: file.path, text: editorOf(file).byHand() })),
      },
    };
  }
}

export async function installHost(workspace: Workspace, host: HostName, options: InstallOptions): Promise<HostChange> {
  const registration = await loadRegistration(host);
  const files = registration.files(workspace, launchOf(workspace));
  const result = await change(workspace, host, files, () => planInstall(workspace, host, files), options);
  if (result.failure && !fs.existsSync(scriptPath(workspace))) {
    // Entries added by hand cannot count on a script that was not written.
    const direct = registration.files(workspace, launchOf(workspace, "direct"));
    result.failure.byHand = direct.map((file) => ({ path: file.path, text: editorOf(file).byHand() }));
  }
  // Hosts come to keep keys in these files.
  for (const file of options.dryRun ? [] : result.files) if (file.change === "create") fs.chmodSync(file.path, 0o600);
  return { ...result, leftToUser: result.files.length > 0 ? registration.leftToUser : undefined };
}

export async function uninstallHost(
  workspace: Workspace,
  host: HostName,
  options: InstallOptions,
): Promise<HostChange> {
  const files = (await loadRegistration(host)).files(workspace, launchOf(workspace));
  return change(workspace, host, files, () => planUninstall(workspace, host, files), options);
}
