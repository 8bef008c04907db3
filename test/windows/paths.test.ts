import fs from "node:fs";
import path from "node:path";
import { beforeEach, expect, test } from "vitest";
import { call } from "../session/support.ts";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

beforeEach(() => needs("windows"));

/** VS Code and Cursor give the drive letter in lower case. */
const lowerDrive = (file) => file[0].toLowerCase() + file.slice(1);
const SPELLINGS = {
  "a lower-case drive letter": lowerDrive,
  "forward slashes": (file) => file.replaceAll("\\", "/"),
  "the prefix for long paths": path.toNamespacedPath,
};
const RULES = {
  "repo/CLAUDE.md": "Root",
  "repo/src/api/CLAUDE.md": "Nested",
  "repo/src/api/a.ts": "",
  "repo/.claude/rules/api.md": "---\r\npaths:\r\n  - src/api/**/*.ts\r\n---\r\nRule for the API\r\n",
};
const loaded = (box, { files }) => files.map((file) => path.relative(box.cwd, file.path)).sort();

test("the home is USERPROFILE, whatever HOME says, and may have spaces and any letters", () => {
  const box = sandbox({ "Größe 試験/x": "" });
  const note = box.json(["remember", "Fire at dawn"], { env: { USERPROFILE: box.path("Größe 試験") } });
  expect(path.relative(box.root, note.path)).toMatch(/^Größe 試験\\\.claude\\projects\\[A-Z]--.*-repo\\memory\\/);
  expect(fs.readdirSync(box.home)).toEqual([]);
});

test.each(Object.keys(SPELLINGS))("a folder named with %s is the same project", async (name) => {
  const box = sandbox();
  const { path: file } = await (await box.open()).remember("Fire at dawn");
  addSession(box, ["Which cone?", "Six."], { cwd: SPELLINGS[name](box.cwd), host: "codex" });
  const run = (...args) => box.json([...args, "-C", SPELLINGS[name](box.cwd)]);
  expect(run("notes")).toMatchObject([{ path: file }]);
  expect(run("sessions")).toHaveLength(1);
  expect(run("projects")).toHaveLength(1);
});

test.each(Object.keys(SPELLINGS))("a file touched with %s loads its folder's instructions and its rules", (name) => {
  const box = sandbox(RULES);
  const file_path = SPELLINGS[name](box.path("repo/src/api/a.ts"));
  const event = { hook_event_name: "AfterTool", session_id: "s", cwd: lowerDrive(box.cwd), tool_name: "read_file" };
  const { stdout } = box.run(["hook", "gemini"], { input: JSON.stringify({ ...event, tool_input: { file_path } }) });
  for (const text of ["Nested", "Rule for the API"]) expect(stdout).toContain(text);
});

test("a relative touch may have backslashes", () => {
  const box = sandbox(RULES);
  expect(loaded(box, box.json(["context", "--touch", ".\\src\\api\\a.ts"]))).toEqual([
    ".claude\\rules\\api.md",
    "CLAUDE.md",
    "src\\api\\CLAUDE.md",
  ]);
});

test("an import may have backslashes, and a file imported under two spellings loads once", async () => {
  const box = sandbox({
    "repo/CLAUDE.md": "@docs\\one.md\r\n@./docs/ONE.md\r\n@docs/two.md\r\n",
    "repo/docs/one.md": "One",
    "repo/docs/two.md": "Two",
  });
  const files = loaded(box, await (await box.open()).context()).map((file) => file.toLowerCase());
  expect(files).toEqual(["claude.md", "docs\\one.md", "docs\\two.md"]);
});

test("a pattern of claudeMdExcludes matches as a glob, and as a path with backslashes or slashes", async () => {
  const box = sandbox({ "repo/CLAUDE.md": "Root" });
  const file = box.path("repo/CLAUDE.md");
  for (const pattern of ["**/repo/CLAUDE.md", file, SPELLINGS["forward slashes"](file)]) {
    box.write({ "home/.claude/settings.json": { claudeMdExcludes: [pattern] } });
    expect([pattern, loaded(box, await (await box.open()).context())]).toEqual([pattern, []]);
  }
});

test("no note gets the name of a device or a stream", async () => {
  const memory = await sandbox().open();
  for (const name of ["nul", "CON.txt", "sub/aux", "com1", "com¹", "conin$", "note:stream", "ends."])
    await expect(memory.remember("Fire at dawn", { name }), name).rejects.toMatchObject({ code: "bad-input" });
  // To Windows, these are a file on drive A and a file in the folder above.
  for (const name of ["a:b", "..\\up"])
    await expect(memory.remember("Fire at dawn", { name }), name).rejects.toMatchObject({ code: "forbidden" });
  expect((await memory.remember("NUL")).name).toMatch(/^note-/);
});

test("a home and a note whose paths are longer than 260 characters work", () => {
  const home = `${"long-folder-name/".repeat(16)}home`;
  const box = sandbox({ [`${home}/x`]: "" });
  const run = (...args) => box.json(args, { env: { USERPROFILE: box.path(home) } });
  const note = run("remember", "Fire at dawn", "--name", "n".repeat(200));
  expect(run("search", "dawn")).toMatchObject([{ path: note.path }]);
  run("undo");
  expect(fs.existsSync(note.path)).toBe(false);
});

test("the paths of a new rule may have backslashes", () => {
  const box = sandbox({ "repo/src/api/a.ts": "" });
  for (const [i, pattern] of ["src\\api\\**", ".\\src\\api\\*.ts", box.path("repo/src/api")].entries()) {
    const saved = box.json(["remember", `Rule ${i}`, "--to", "rule", "--paths", pattern]);
    expect(box.read(saved.path)).toMatch(/paths:\s+- "?src\/api/);
  }
});

test("a session obeys a deny rule with a drive in it, and opens no file by an alias", async () => {
  const box = sandbox({ "repo/a/x": "plum", "repo/b/x": "plum", "repo/c/x": "plum", "repo/d/x": "open" });
  const deny = [
    `Read(//${lowerDrive(box.cwd).replace(":", "").replaceAll("\\", "/")}/a/**)`,
    `Read(${box.cwd}\\b\\**)`,
    "Read(c/x)",
  ];
  box.write({ "home/.claude/settings.json": { permissions: { deny } } });
  const session = await (await box.open()).startSession({ files: true, approve: () => true });
  for (const file_path of ["a/x", "b/x", "C\\X", "c/x::$DATA", "c/x."])
    expect(await call(session, "Read", { file_path }), file_path).toMatchObject({ isError: true });
  expect((await call(session, "Read", { file_path: "d\\x" })).content).toContain("open");
  await call(session, "Write", { file_path: ".mcp.json::$DATA", content: "{}" });
  expect(fs.readdirSync(box.cwd)).toEqual([".git", "a", "b", "c", "d"]);
});
