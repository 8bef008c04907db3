// The client code runs here as a plugin does: inside another program, which is a short script.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { CLI } from "../../scripts/scratch.mjs";
import { renderPluginClient } from "../../src/hosts/plugin-client.ts";
import { NOTE, PROMPT } from "../mcp/support.ts";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";

/** Runs `script` to its end, which it reaches only if the client lets it exit, and returns its result. */
async function inHost(box, script, argv = [process.execPath, CLI, "hook", "opencode"]) {
  const helpers = `const prompt = (session_id) =>
    askCarryover({ hook_event_name: "UserPromptSubmit", session_id, prompt: ${JSON.stringify(PROMPT)} }).then(JSON.stringify);`;
  box.write({
    "host.mjs": `${renderPluginClient(argv)}${helpers}\nconsole.log(JSON.stringify(await (async () => {${script}})()));`,
  });
  const { stdout } = await promisify(execFile)(process.execPath, [box.path("host.mjs")], {
    cwd: box.cwd,
    env: box.env,
  });
  return JSON.parse(stdout);
}
const RECALLED = expect.stringContaining("hourglass");
const isRunning = (pid) => {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
};

test("one process answers every event, and ends with its host", async () => {
  const script = `const first = await prompt("a"), { pid } = running.child;
    return [pid, first, ...(await Promise.all([prompt("a"), prompt("b")])), running.child.pid === pid];`;
  const [pid, ...results] = await inHost(sandbox(NOTE), script);
  expect(results).toEqual([RECALLED, "{}", RECALLED, true]);
  await expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);
});

test("a process that crashes costs one answer, and is replaced", async () => {
  const script = `await prompt("a"); running.child.kill("SIGKILL"); return [await prompt("b"), await prompt("c")];`;
  expect(await inHost(sandbox(NOTE), script)).toEqual(["{}", RECALLED]);
});

test("an answer that comes too late is given up, and its note is sent with a later prompt", async () => {
  needs("posix");
  const script = `await prompt("a"); running.child.kill("SIGSTOP");
    const late = await prompt("b"); running.child.kill("SIGCONT"); await prompt("c");
    return [late, await prompt("b")];`;
  expect(await inHost(sandbox(NOTE), script)).toEqual(["{}", RECALLED]);
});

test("a process that hangs is killed and replaced", async () => {
  needs("posix");
  const script = `await prompt("a"); const { child } = running; child.kill("SIGSTOP"); child.ref();
    const [late] = await Promise.all([prompt("b"), new Promise((done) => child.on("exit", done))]);
    return [late, await prompt("b")];`;
  expect(await inHost(sandbox(NOTE), script)).toEqual(["{}", RECALLED]);
});

test.each([
  ["is missing", ["/no/such/program"]],
  ["prints garbage", ["/bin/sh", "-c", "echo '{garbage'; echo null; exit 2"]],
])("the answer is empty if the program %s", async (_, argv) => {
  needs("posix");
  expect(await inHost(sandbox(), 'return [await prompt("a"), await prompt("b")];', argv)).toEqual(["{}", "{}"]);
});
