import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { text } from "node:stream/consumers";
import { cliCommand } from "./cli-file.ts";

/**
 * Runs carryover in another process and returns its output, which is empty if it could not start. The process finishes
 * its work even if this one ends first, and does not keep this one alive.
 */
export function runCli(args: string[], env: NodeJS.ProcessEnv, input = "", timeoutMs?: number): Promise<string> {
  const child = spawn(...cliCommand(args, env), {
    env,
    detached: true,
    stdio: ["pipe", "pipe", "ignore"],
    windowsHide: true,
    // The option `timeout` would keep this process alive.
    signal: timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined,
  });
  child.on("error", () => undefined).unref();
  child.stdin.on("error", () => undefined).end(input);
  (child.stdout as Socket).unref();
  return text(child.stdout).catch(() => "");
}

/** A search brings the search index of a project's notes up to date, whatever it looks for. */
export const indexNotesWithCli = (folder: string, env: NodeJS.ProcessEnv): Promise<string> =>
  runCli(["search", "note", "--in", "notes", "--limit", "1", "--json", "-C", folder], env);
