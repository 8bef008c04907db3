import { spawn } from "node:child_process";
import type { Env } from "../workspace/machine-paths.ts";

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ["open"],
  win32: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** The browser gets its own process group, so that Ctrl-C does not close it. */
export function openBrowser(address: string, env: Env, onFailure: () => void): void {
  const [program = "xdg-open", ...args] = OPENERS[process.platform] ?? [];
  spawn(program, [...args, address], { env, stdio: "ignore", detached: true })
    .on("error", onFailure)
    .on("exit", (code) => code && onFailure())
    .unref();
}
