import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Workspace } from "../workspace/workspace.ts";

/** Both builds put this file's chunk one folder below the command line. */
const cli = fileURLToPath(new URL("../cli.js", import.meta.url));

/** Starts a sync that outlives this process and shares none of its streams. It records its own failure. */
export function startDetached({ root, env, dataDir, managedDir }: Workspace): void {
  spawn(process.execPath, [cli, "sync", "--background"], {
    cwd: root,
    env: { ...env, CARRYOVER_HOME: dataDir, CARRYOVER_MANAGED_DIR: managedDir },
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  })
    .on("error", () => undefined)
    .unref();
}
