import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { CLI } from "../../scripts/scratch.mjs";
import { shellQuote } from "../../src/system/format.ts";
import { needs } from "../support/needs.ts";

/**
 * Runs a command on a pseudo-terminal. Each answer is `[question, keys]`, and is typed once its question is shown.
 * `keys` may be a function that returns them.
 */
export async function runInTerminal(box, args, answers = [], env = {}) {
  needs("posix");
  const command = `stty cols 200 rows 50; ${[process.execPath, CLI, ...args].map(shellQuote).join(" ")}`;
  const options =
    process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", command] : ["-qec", command, "/dev/null"];
  // Node's pipes are sockets, which macOS's `script` refuses as its input. `cat` puts a real pipe between them.
  const throughPipe = 'exec < <(exec cat 2>/dev/null); script "$@"; exit $?';
  const child = spawn("bash", ["--norc", "-c", throughPipe, "bash", ...options], {
    cwd: box.cwd,
    env: { ...box.env, ...env },
  });
  onTestFinished(() => void child.kill());
  const waiting = [...answers];
  let [output, answered] = ["", 0];
  child.stdout.on("data", (chunk) => {
    output += chunk;
    if (!waiting[0] || !output.includes(waiting[0][0], answered)) return;
    answered = output.length;
    const keys = waiting.shift()[1];
    child.stdin.write(typeof keys === "function" ? keys() : keys);
  });
  const [status] = await once(child, "close");
  return { status, output };
}
