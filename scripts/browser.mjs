// Starts `carryover ui` and Chromium, for the tests, the benchmark and the screenshot.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export async function launchChromium() {
  const executablePath = process.env.PATH.split(path.delimiter)
    .map((dir) => path.join(dir, "chromium"))
    .find(fs.existsSync);
  if (!executablePath) throw new Error("There is no `chromium` on PATH. On Debian: apt-get install chromium");
  return (await import("playwright-core")).chromium.launch({ executablePath, args: QUIET });
}

/** Runs `carryover ui` in a scratch home. `stop` sends Ctrl-C and returns the exit code. */
export async function startUi(scratch, { args = ["--no-open"], ...options } = {}) {
  const child = scratch.start(["ui", ...args], options);
  const exited = once(child, "exit").then(([code]) => code);
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  const [address] = await Promise.race([once(readline.createInterface(child.stdout), "line"), exited.then(() => [])]);
  if (!address) throw new Error(`carryover ui did not start: ${stderr}`);
  return {
    address,
    stderr: () => stderr,
    stop() {
      child.kill("SIGINT");
      return exited;
    },
  };
}
