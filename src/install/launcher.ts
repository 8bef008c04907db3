// Hosts run a launcher script in carryover's own folder. Its path stays the same when Node or the package moves, which
// matters because Codex stops trusting a hook if the text of its command changes.

import path from "node:path";
import { HOSTS, type Host } from "../hosts/index.ts";
import type { FileRegistration } from "../hosts/registration.ts";
import { CLI_FILE } from "../system/cli-file.ts";
import { realPath } from "../system/paths.ts";
import { platform } from "../system/platform.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { renderHookCommand } from "./hook-command.ts";
import { findHookServer } from "./hook-server.ts";

const CARRYOVER_VARIABLES = [
  "CARRYOVER_HOME",
  "CARRYOVER_MANAGED_DIR",
  "CARRYOVER_OFFER_SESSIONS",
  "CARRYOVER_RECALL_SESSIONS",
  "CI",
];

export const launcherPath = ({ dataDir }: Workspace): string => path.join(dataDir, "bin", "carryover");

/**
 * Returns the entries that register carryover with a host. With `direct`, they start Node without the launcher script.
 * On Windows they always do, since no kind of script runs in all of the shells that hosts use there. With `toolHooks`,
 * the host is asked for its version, and gets tool hooks if it can run them.
 */
export async function buildRegistration(
  workspace: Workspace,
  host: Host,
  { direct = false, toolHooks = false } = {},
): Promise<FileRegistration[]> {
  // A version manager may start Node through a link that it removes when the terminal closes.
  const argv =
    direct || !platform().hasPosixShell ? [realPath(process.execPath), CLI_FILE] : ["/bin/sh", launcherPath(workspace)];
  const hookCommand = renderHookCommand(argv, host.name);
  const variables = [...CARRYOVER_VARIABLES, ...Object.values(HOSTS).flatMap((one) => one.variables)];
  const [configDir, { events }] = [host.configDir(workspace), host.hooks];
  const input = { workspace, configDir, events, argv, hookCommand, variables };
  const register = await host.loadRegistration();
  return register(toolHooks ? { ...input, findHookServer: findHookServer.bind(null, workspace, host) } : input);
}
