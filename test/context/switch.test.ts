import fs from "node:fs";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";

const USER = "home/.claude/settings.json";

test("off stops reads and writes, leaves the files, and on brings them back", () => {
  const box = sandbox({ "memory/MEMORY.md": "- kept", "repo/CLAUDE.md": "Rule" });
  expect(box.run(["off"]).stdout).toMatch(/now off for you in all projects.*notes stay/s);
  expect(box.json(["context"])).toMatchObject({ memoryDir: null, files: [{ content: "Rule" }] });
  expect(box.json([])).toMatchObject({ autoMemory: { enabled: false, decidedBy: box.path(USER) }, notes: null });
  expect(box.run(["remember", "A fact"]).status).toBe(2);
  expect(fs.readdirSync(box.memoryDir)).toEqual(["MEMORY.md"]);
  box.run(["on"]);
  expect(box.json(["context"]).files.at(-1).content).toBe("- kept");
});

test.each([
  ['{\n\t"a": [1,  2]\n}\n', '{\n\t"a": [1,  2],\n\t"autoMemoryEnabled": false\n}\n'],
  ['\uFEFF{\r\n    "a": 1\r\n}', '\uFEFF{\r\n    "a": 1,\r\n    "autoMemoryEnabled": false\r\n}'],
  ['{"autoMemoryEnabled":true,"a":1}', '{"autoMemoryEnabled":false,"a":1}'],
  ['{"autoMemoryEnabled":false,"autoMemoryEnabled":"no"}', '{"autoMemoryEnabled":false,"autoMemoryEnabled":false}'],
  ["{}\n", '{\n  "autoMemoryEnabled": false\n}\n'],
  ["", '{\n  "autoMemoryEnabled": false\n}\n'],
])("the settings %j keep their shape", async (before, after) => {
  const box = sandbox({ [USER]: before });
  await (await box.open()).setAutoMemory(false);
  expect(box.read(USER)).toBe(after);
});

test("settings that do not parse are never overwritten", () => {
  const box = sandbox({ [USER]: "// mine\n{}" });
  expect(box.run(["off"])).toMatchObject({ status: 2, stderr: expect.stringContaining("not valid JSON") });
  expect(box.read(USER)).toBe("// mine\n{}");
});

test("--project writes at the root, from any folder, and keeps the file out of git", () => {
  const box = sandbox({ "repo/lib/a": "" });
  box.run(["off", "--project"], { cwd: "repo/lib" });
  expect(JSON.parse(box.read("repo/.claude/settings.local.json"))).toEqual({ autoMemoryEnabled: false });
  expect(box.git(["status", "--short"])).toBe("?? lib/\n");
});

test.each([[[]], [["--project"]]])("after off %j, a refusal names the command that switches it on", (flags) => {
  const box = sandbox();
  box.run(["off", ...flags]);
  const [, offered] = /`carryover (.*)`/.exec(box.run(["remember", "A fact"]).stderr);
  box.run(offered.split(" "));
  expect(box.run(["remember", "A fact"]).status).toBe(0);
});

test("on and off report a setting that overrides them or makes Claude Code ignore them", () => {
  const box = sandbox({ "managed/managed-settings.json": { autoMemoryEnabled: false } });
  expect(box.run(["on"]).stdout).toMatch(/still off.*managed-settings\.json/);
  expect(sandbox({ [USER]: { claudeMdExcludes: "x" } }).run(["off"]).stdout).toMatch(
    /no effect.*claudeMdExcludes must be a list/,
  );
});

test.each([
  { CLAUDECODE: "1" },
  { CLAUDE_CODE_SESSION_KIND: "bg" },
  { CODEX_THREAD_ID: "t" },
  { GEMINI_CLI: "1" },
  { OPENCODE: "1" },
])("with %j it can be switched off but not on", (env) => {
  const box = sandbox();
  expect([box.run(["off"], { env }).status, box.run(["on"], { env }).status]).toEqual([0, 2]);
  expect(JSON.parse(box.read(USER)).autoMemoryEnabled).toBe(false);
});

test("the overview shows each file that exists, the notes and the index", () => {
  const box = sandbox({
    "repo/CLAUDE.md": "A",
    "repo/AGENTS.md": "B",
    "memory/MEMORY.md": "- [a](a.md)\n".repeat(50),
    "memory/a.md": "a",
  });
  const { stdout } = box.run([]);
  for (const line of [
    /CLAUDE\.md +loads/,
    /AGENTS\.md +exists, but does not load/,
    /on, set by default/,
    /Notes +1\n/,
    /25% full/,
    /Subagents/,
    /Transcripts/,
  ]) {
    expect(stdout).toMatch(line);
  }
  expect(box.json([]).instructions).toContainEqual(expect.objectContaining({ scope: "user", exists: false }));
});

test("after a rename, the overview says how to bring the notes over", () => {
  const box = sandbox({ "memory/a.md": "A note" });
  fs.renameSync(box.cwd, box.path("oven"));
  expect(box.run([], { cwd: "oven" }).stdout).toContain(`carryover relink ${box.cwd}`);
});
