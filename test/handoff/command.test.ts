import { once } from "node:events";
import fs from "node:fs";
import { expect, test } from "vitest";
import { isWindows, needs } from "../support/needs.ts";
import { addProgram } from "../support/program.ts";
import { sandbox } from "../support/sandbox.ts";
import { runInTerminal } from "../sync/terminal.ts";
import { addPast } from "./support.ts";

/** Stands in for a host. It prints how it was started, and then exits with `CODE` or waits for a signal. */
const PROGRAM = `
const fs = require("node:fs"), { CARRYOVER_BRIEF: file, CODE } = process.env;
const modes = file && [file, file.replace(/.brief.md$/, "")].map((name) => fs.statSync(name).mode & 0o777);
console.log(JSON.stringify({ args: process.argv.slice(2), cwd: process.cwd(), file, modes, brief: file && fs.readFileSync(file, "utf8") }));
if (CODE === "wait") setTimeout(() => {}, 30_000); else process.exitCode = Number(CODE ?? 0);
`;

function withHosts(files = {}) {
  const box = sandbox({ "repo/sub/x": "", ...files });
  for (const name of ["claude", "codex"]) addProgram(box, name, PROGRAM);
  box.env.PATH = box.path("bin");
  const briefs = () => fs.readdirSync(box.path("home/.carryover/briefs"));
  return { ...box, briefs, launch: (...args) => JSON.parse(box.run(["continue", ...args]).stdout) };
}

test("it prints the brief with --print, with --json, and with no host and no terminal", () => {
  const box = withHosts();
  addPast(box, "older", 60);
  addPast(box, "newer", 5);
  const { text, ...rest } = box.json(["continue", "--print"]);
  expect(rest).toMatchObject({ sessionId: "newer", host: "claude-code" });
  expect([box.run(["continue"]).stdout, box.run(["continue", "codex", "--print"]).stdout]).toEqual([
    `${text}\n`,
    `${text}\n`,
  ]);
  expect(box.json(["continue", "--session", "old"]).sessionId).toBe("older");
  expect(box.run(["--help"]).stdout).toMatch(/Carry on\W+continue/);
});

test("another host gets the brief in a private file, which is gone when the host exits", () => {
  const box = withHosts();
  addPast(box, "s1", 5, { cwd: box.path("repo/sub") });
  const { status, stdout } = box.run(["continue", "codex", "--", "--model", "m"], { env: { CODE: "7" } });
  const { args, cwd, file, modes, brief } = JSON.parse(stdout);
  expect([status, cwd]).toEqual([7, box.cwd]);
  if (!isWindows) expect(modes).toEqual([0o600, 0o700]);
  expect(args).toEqual([expect.stringContaining(file), "--model", "m"]);
  expect([brief.includes("kiln"), args.join().includes("kiln")]).toEqual([true, false]);
  expect(box.briefs()).toEqual([]);
});

test("its own host resumes it in its folder, unless --fresh is given or only the archive has it", () => {
  const box = withHosts();
  const { path } = addPast(box, "s1", 60 * 24 * 40, { cwd: box.path("repo/sub") });
  expect(box.launch("claude-code")).toEqual({ args: ["--resume", "s1"], cwd: box.path("repo/sub") });
  expect(box.launch("claude-code", "--fresh").brief).toContain("kiln");
  box.run(["archive", "on"]);
  fs.rmSync(path);
  expect(box.launch("claude-code").brief).toContain("kiln");
});

test("another project's session is continued in its own folder", () => {
  const box = withHosts({ "other/x": "" });
  addPast(box, "s1", 5, { cwd: box.path("other") });
  expect(box.launch("codex", "--session", "s1").cwd).toBe(box.path("other"));
});

test("each failure names its cause and the next step", () => {
  const box = withHosts();
  const fail = (...args) => {
    const { status, stdout, stderr } = box.run(["continue", ...args]);
    expect([status, stdout]).toEqual([2, ""]);
    return stderr;
  };
  expect(fail("codex")).toMatch(/no earlier session to continue\.\n.*--all-projects/);
  addPast(box, "s1", 5, { cwd: box.path("repo/removed") });
  expect(fail("emacs")).toContain("is not a host");
  expect(fail("4f1c")).toContain("--session 4f1c");
  expect(fail("gemini")).toMatch(/Gemini CLI is not installed.*\n.*--print/);
  expect(fail("claude-code")).toMatch(/removed, no longer exists\.\n.*--fresh/);
  if (isWindows) box.write({ "bin/codex.exe": "" });
  else fs.chmodSync(box.path("bin/codex"), 0o644);
  expect(fail("codex")).toContain("Cannot start");
  expect(box.briefs()).toEqual([]);
});

async function startWaiting(box) {
  const child = box.start(["continue", "codex"], { env: { CODE: "wait" }, detached: true });
  return { child, started: JSON.parse(await once(child.stdout, "data")) };
}

test.each(["SIGTERM", "SIGINT", "SIGHUP"])("%s reaches the host, and ends the command too", async (signal) => {
  needs("posix");
  const box = withHosts();
  addPast(box, "s1", 5);
  const { child } = await startWaiting(box);
  child.kill(signal);
  expect(await once(child, "close")).toEqual([null, signal]);
  expect(box.briefs()).toEqual([]);
});

test.each([
  ["purge", "--yes"],
  ["continue", "codex"],
])("%s removes the brief that a killed command left", async (...args) => {
  needs("posix");
  const box = withHosts();
  addPast(box, "s1", 5);
  const { child } = await startWaiting(box);
  process.kill(-child.pid, "SIGKILL");
  await once(child, "close");
  expect(box.briefs()).toHaveLength(1);
  expect(box.run(args).status).toBe(0);
  expect(box.briefs()).toEqual([]);
});

test("the prompt hook gives the brief to a host that cannot attach it", async () => {
  const box = withHosts();
  addPast(box, "s1", 5);
  const { child, started } = await startWaiting(box);
  const event = { hook_event_name: "UserPromptSubmit", session_id: "s2", cwd: box.cwd, prompt: started.args[0] };
  const { stdout } = box.run(["hook", "codex"], { input: JSON.stringify(event) });
  child.kill();
  await once(child, "close");
  expect(JSON.parse(stdout).hookSpecificOutput.additionalContext).toBe(started.brief.trim());
});

test("on a terminal it asks which of the installed hosts to start", async () => {
  const box = withHosts();
  addPast(box, "s1", 5);
  const env = { PATH: `${box.path("bin")}:/usr/bin:/bin` };
  const { status, output } = await runInTerminal(box, ["continue"], [["Only print the brief", "\r"]], env);
  expect(status).toBe(0);
  expect(output).toMatch(/Claude Code, which resumes it.*Codex.*"--resume","s1"/s);
});

test("Claude Code may be named by its program", () => {
  const box = withHosts();
  addPast(box, "s1", 5);
  expect(box.launch("claude").args).toEqual(["--resume", "s1"]);
  expect(box.json(["sessions", "--host", "claude"])).toMatchObject([{ sessionId: "s1" }]);
});
