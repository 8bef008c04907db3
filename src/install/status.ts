// Checks that an installation still works. A broken hook fails silently, so the user has no other way to know.

import { spawnSync } from "node:child_process";
import { HOSTS, type HostName } from "../hosts/index.ts";
import { tryOrUndefined } from "../system/errors.ts";
import { isFile, readTextOrEmpty, statIfExists } from "../system/files.ts";
import { platform } from "../system/platform.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { buildRegistration, launcherPath } from "./launcher.ts";
import { renderLauncher } from "./launcher-script.ts";
import { createEditor } from "./plans.ts";

export interface RegisteredHooks {
  host: HostName;
  path: string;
  state: "current" | "old";
  /** Some of them are tool hooks. */
  callsServer: boolean;
  leftToUser?: string;
}

/** Reads the hosts' own files, since carryover's record of the install may have been deleted with its folder. */
export async function findRegisteredHooks(workspace: Workspace): Promise<RegisteredHooks[]> {
  const found: RegisteredHooks[] = [];
  for (const host of Object.values(HOSTS)) {
    for (const file of await buildRegistration(workspace, host)) {
      if ("entries" in file && !file.entries.some(({ command }) => command)) continue;
      const text = readTextOrEmpty(file.path);
      const state = text && tryOrUndefined(() => createEditor(file).checkHooks?.(text));
      const callsServer = text.includes('"carryover_host"');
      if (state) found.push({ host: host.name, path: file.path, state, callsServer, leftToUser: host.leftToUser });
    }
  }
  return found;
}

const readScriptVariable = (script: string, name: string): string | undefined =>
  new RegExp(`^${name}=(.+)$`, "m").exec(script)?.[1]?.replace(/'([^']*)'|\\(')/g, "$1$2");

/** The launcher's last test run, which `doctor --all-projects` would otherwise repeat for every project. */
let lastTestRun: { key: string; works: boolean } | undefined;

function launcherStarts(workspace: Workspace, files: string[]): boolean {
  const key = files.map((file) => `${file}:${statIfExists(file)?.ctimeMs}`).join();
  if (lastTestRun?.key !== key) {
    const options = { env: workspace.env, encoding: "utf8", timeout: 10_000, killSignal: "SIGKILL" } as const;
    const { status, stdout } = spawnSync("/bin/sh", [launcherPath(workspace), "--version"], options);
    lastTestRun = { key, works: status === 0 && /^\d+\.\d+\.\S+\n$/.test(stdout) };
  }
  return lastTestRun.works;
}

/** Returns the reason why the launcher script cannot start carryover, or undefined if it can. */
export function diagnoseLauncher(workspace: Workspace): { path: string; cause: string } | undefined {
  if (!platform().hasPosixShell) return undefined;
  const path = launcherPath(workspace);
  if (!isFile(path)) return { path, cause: `The launcher ${path} is missing` };
  const script = readTextOrEmpty(path);
  const [node, cli] = [readScriptVariable(script, "node"), readScriptVariable(script, "cli")];
  // The script points at the copy that is running now, so no test run is needed.
  if (script === tryOrUndefined(() => renderLauncher(workspace))) return undefined;
  if (cli && !isFile(cli)) return { path, cause: `The carryover package is no longer at ${cli}` };
  if (node && !isFile(node)) return { path, cause: `Node is no longer at ${node}` };
  if (launcherStarts(workspace, [path, node ?? path, cli ?? path])) return undefined;
  return { path, cause: "The launcher, or the Node or package that it runs, is damaged" };
}
