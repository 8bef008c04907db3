import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { beforeEach, expect, test } from "vitest";
import { markContinued } from "../../src/hosts/injected-text.ts";
import { runGit } from "../../src/system/git.ts";
import { findProgram, prepareCommand } from "../../src/system/programs.ts";
import { addPast } from "../handoff/support.ts";
import { needs } from "../support/needs.ts";
import { addProgram } from "../support/program.ts";
import { sandbox } from "../support/sandbox.ts";

beforeEach(() => needs("windows"));

const PRINT_ARGUMENTS = "console.log(JSON.stringify(process.argv.slice(2)))";
const TEXTS = ["", "a b", '"& echo x > ran.txt &"', "!PATH!", "a^b|c<d>(e)", '{"a":"C:\\\\b\\\\"}', "ends\\", "é 鍵"];
const batchFile = (script) => `@echo off\r\nnode "%~dp0${script}" %*\r\n`;

function start(box, program, words) {
  const { file, args, options } = prepareCommand(box.path(program), words, box.env);
  const { stdout, stderr } = spawnSync(file, args, { ...options, cwd: box.cwd, encoding: "utf8" });
  expect([stderr, box.exists("repo/ran.txt")]).toEqual(["", false]);
  return JSON.parse(stdout);
}

test.each(["#!/usr/bin/env node", "#!/usr/bin/env -S node --no-warnings=DEP0040"])(
  "a script behind npm's shim gets any text, with its line breaks (%s)",
  async (firstLine) => {
    const box = sandbox({ "bin/lib/tool.cjs": `${firstLine}\n${PRINT_ARGUMENTS}` });
    const writeShim = createRequire(path.join(process.execPath, "../node_modules/npm/index.js"))("cmd-shim");
    await writeShim(box.path("bin/lib/tool.cjs"), box.path("bin/tool"));
    expect(start(box, "bin/tool.cmd", [...TEXTS, "100%", "a\n%PATH%"])).toEqual([...TEXTS, "100%", "a\n%PATH%"]);
    await writeShim(process.execPath, box.path("bin/native"));
    if (path.parse(process.execPath).root === path.parse(box.root).root)
      expect(prepareCommand(box.path("bin/native.cmd"), [], {}).file).toBe(process.execPath);
  },
);

test("a script behind pnpm's shim gets the variable that the shim sets", () => {
  const shim = String.raw`@SETLOCAL
@IF NOT DEFINED NODE_PATH (
  @SET "NODE_PATH=C:\store"
) ELSE (
  @SET "NODE_PATH=C:\store;%NODE_PATH%"
)
@IF EXIST "%~dp0\node.exe" (
  "%~dp0\node.exe"  "%~dp0\..\tool.cjs" %*
) ELSE (
  @SET PATHEXT=%PATHEXT:;.JS;=;%
  node  "%~dp0\..\tool.cjs" %*
)`;
  const script = "console.log(JSON.stringify([process.env.NODE_PATH, process.argv[2]]))";
  const box = sandbox({ "bin/tool.cmd": shim.replaceAll("\n", "\r\n"), "tool.cjs": script });
  expect(start(box, "bin/tool.cmd", ["a\nb"])).toEqual(["C:\\store", "a\nb"]);
});

test.each(TEXTS)("any other batch file gets %j as text", (text) => {
  const box = sandbox({ "bin/tool.cmd": batchFile("tool.cjs"), "bin/tool.cjs": PRINT_ARGUMENTS });
  expect(start(box, "bin/tool.cmd", [text, "next"])).toEqual([text, "next"]);
});

test("continue starts a host that is a batch file on one line, and refuses text that cmd.exe would read", () => {
  const box = sandbox({ "bin/codex.cmd": batchFile("codex.cjs"), "bin/codex.cjs": PRINT_ARGUMENTS });
  addPast(box, "s1", 5);
  const env = { PATH: `${box.path("bin")};${box.env.PATH}` };
  const [prompt] = JSON.parse(box.run(["continue", "codex"], { env }).stdout);
  expect([prompt, markContinued(prompt)]).toEqual([expect.stringContaining("brief.md"), "[Continues session s1] "]);
  for (const text of ["a\necho b", "%PATH%", "100%"]) {
    const refused = box.run(["continue", "codex", "--", text], { env });
    expect(refused).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("cannot be given") });
  }
});

test("edit opens an editor that is a batch file, by name or by a path with spaces", () => {
  const box = sandbox();
  const editor = addProgram(box, "my-editor", 'require("fs").appendFileSync(process.argv.at(-1), "Edited.\\n")');
  box.json(["remember", "Fire at dawn", "--name", "r&d-100%"]);
  for (const EDITOR of ["my-editor --wait", editor]) {
    const { status, stderr } = box.run(["edit", "r&d-100%"], {
      env: { EDITOR, PATH: `${box.path("bin")};${box.env.PATH}` },
    });
    expect(status, stderr).toBe(0);
  }
  expect(box.read("memory/r&d-100%.md")).toMatch(/Edited\.\nEdited\.\n$/);
});

test("a program is found through `Path` and a quoted folder, and never in the working folder", () => {
  const box = sandbox({ "bin/tool.cmd": "" });
  expect(findProgram("tool", { Path: `.;"${box.path("bin")}"` })).toBe(box.path("bin/tool.cmd"));
  fs.copyFileSync(process.env.ComSpec, box.path("repo/git.exe"));
  expect(runGit(["status"], { cwd: box.cwd, env: { ...box.env, PATH: box.path("bin") } })).toBeUndefined();
});

test("install goes on if a host is a batch file that cannot be asked for its version", () => {
  const box = sandbox({ "100%/codex.cmd": "@echo off\r\n" });
  box.json(["install", "codex"], { env: { PATH: box.path("100%") } });
  expect(box.read("home/.codex/hooks.json")).toContain("hook codex");
});
