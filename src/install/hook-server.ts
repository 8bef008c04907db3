// Decides between tool hooks and commands. Any doubt gives commands, since an old host may reject its whole settings
// file over a hook type that it does not know.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Host } from "../hosts/index.ts";
import { SERVER_NAME } from "../hosts/registration.ts";
import type { ToolHookRules } from "../hosts/tool-hook.ts";
import { tryOrUndefined } from "../system/errors.ts";
import { valueAt } from "../system/files.ts";
import { findProgram, prepareCommand } from "../system/programs.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { findOtherServers, isCarryoverServer, usesLauncher } from "./server-entry.ts";

const VERSION_TIMEOUT_MS = 10_000;

function readVersion({ env }: Workspace, { program }: Host): string | undefined {
  const found = findProgram(program, env);
  if (!found) return undefined;
  // A host may write to its settings folder even for `--version`, so it gets a temporary one.
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "carryover-version-"));
  const result = tryOrUndefined(() => {
    const command = prepareCommand(found, ["--version"], { ...env, CLAUDE_CONFIG_DIR: dir, CODEX_HOME: dir });
    return spawnSync(command.file, command.args, {
      ...command.options,
      cwd: dir,
      encoding: "utf8",
      timeout: VERSION_TIMEOUT_MS,
      killSignal: "SIGKILL",
      windowsHide: true,
    });
  });
  fs.rmSync(dir, { recursive: true, force: true });
  return result?.status === 0
    ? /^(?:[a-z-]{1,20} )?(\d{1,9}\.\d{1,9}\.\d{1,9})\b/m.exec(result.stdout)?.[1]
    : undefined;
}

/** Returns the name of the server that can answer the host's hooks, or undefined if they must be commands. */
export function findHookServer(workspace: Workspace, host: Host, { since, servers, canAnswer }: ToolHookRules) {
  const renamed = valueAt(servers, SERVER_NAME) ? [] : findOtherServers(servers, [SERVER_NAME], isCarryoverServer);
  const name = renamed[0]?.[0] ?? SERVER_NAME;
  const server = valueAt(servers, name);
  // A package runner may start another version, which lacks the tool.
  if (server && (!isCarryoverServer(server) || /carryover@\d/.test(JSON.stringify(server)))) return undefined;
  if (!canAnswer(name, server, !server || usesLauncher(server))) return undefined;
  const version = tryOrUndefined(() => readVersion(workspace, host));
  return version && version.localeCompare(since, "en", { numeric: true }) >= 0 ? name : undefined;
}
