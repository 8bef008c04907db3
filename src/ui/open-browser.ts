import { spawn } from "node:child_process";
import { platform } from "../system/platform.ts";
import { trustedProgram } from "../system/programs.ts";
import type { Env } from "../workspace/machine-paths.ts";

/** The browser gets its own process group, so that Ctrl-C does not close it. */
export function openBrowser(address: string, env: Env, onFailure: () => void): void {
  const [name, ...args] = platform().opener;
  const program = trustedProgram(name, env);
  if (!program) return void onFailure();
  spawn(program, [...args, address], { env, stdio: "ignore", detached: true })
    .on("error", onFailure)
    .on("exit", (code) => code && onFailure())
    .unref();
}
