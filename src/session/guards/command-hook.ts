import { spawn } from "node:child_process";
import fs from "node:fs";
import { errorMessage } from "../../system/errors.ts";
import { MIB } from "../../system/files.ts";
import { ancestors } from "../../system/paths.ts";
import { killableAsTree, killTree, shellArgv } from "../../system/shells.ts";
import type { Hook, HookInput, HookOutput } from "./hook-settings.ts";

/** How long to wait for output after the hook exits. Its background processes may keep the pipes open for ever. */
const LINGER_MS = 200;

/** Runs a hook of type `command`. A timeout or an interrupt also kills the processes that it started. */
export function runCommandHook(hook: Hook, { cwd, env, payload, signal }: HookInput): Promise<HookOutput> {
  const { command, args, timeoutSeconds: seconds } = hook;
  // A session with a custom store may have no working folder, but its hooks must still run.
  const folder = ancestors(cwd).find((dir) => fs.existsSync(dir));
  const hookEnv = { ...env, ...hook.env };
  // With `args` there is no shell to expand these variables.
  const expand = (text: string): string =>
    text.replace(/\$\{(CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR))\}/g, (whole, name) => hookEnv[name] ?? whole);
  const [program = "", ...words] = args ? [command, ...args].map(expand) : shellArgv(command, hook.shell, env);
  const child = spawn(program, words, { cwd: folder, env: hookEnv, ...killableAsTree(), windowsHide: true });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      if (output[name].length < MIB) output[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(payload); // A hook need not read its input.

  return new Promise((resolve) => {
    let timer = setTimeout(() => stop(`it took over ${seconds} s`), seconds * 1000);
    const interrupt = (): void => stop("it was interrupted");
    function finish(status: number | null, stderr = output.stderr): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", interrupt);
      child.removeAllListeners("exit");
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      resolve({ status, stdout: output.stdout, stderr });
    }
    function stop(reason: string): void {
      if (child.pid && child.exitCode === null && !child.signalCode) killTree(child.pid, env);
      finish(null, reason);
    }
    signal?.addEventListener("abort", interrupt);
    child.on("error", (error) => finish(null, errorMessage(error)));
    child.on("close", (status) => finish(status));
    child.on("exit", (status) => {
      clearTimeout(timer);
      timer = setTimeout(() => finish(status), LINGER_MS);
    });
  });
}
