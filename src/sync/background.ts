import { spawn } from "node:child_process";
import { cliCommand } from "../system/cli-file.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Starts a sync that outlives this process. Nobody sees its output, so it records a failure in the sync state. */
export function startBackgroundSync({ root, env, dataDir, managedDir }: Workspace, onlyGlobal: boolean): void {
  spawn(...cliCommand(["sync", "--background", ...(onlyGlobal ? ["--global"] : [])], env), {
    cwd: root,
    env: { ...env, CARRYOVER_HOME: dataDir, CARRYOVER_MANAGED_DIR: managedDir },
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  })
    .on("error", () => undefined)
    .unref();
}
