import { once } from "node:events";
import fs from "node:fs";
import { expect, test } from "vitest";
import { readTextOrEmpty } from "../../src/system/files.ts";
import { openDatabase } from "../../src/system/sqlite.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { copyPackage, NOTE, PROMPT, startServer } from "./support.ts";

const POLL = { timeout: 60_000 };
const RULE = { "repo/.claude/rules/api.md": "---\npaths: src/**\n---\npath-rule", "repo/src/a.ts": "" };
const MANY_NOTES = Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`memory/${n}.md`, `Shelf ${n}`]));

/** The commands that this server starts only record their arguments and input, and last as long as the sandbox. */
function startWithSlowCommand(box) {
  const cli = copyPackage(box);
  fs.renameSync(cli, box.path("package/dist/server.js"));
  box.write({
    "commands.txt": "",
    "package/dist/cli.js": `import fs from "node:fs";
      const log = ${JSON.stringify(box.path("commands.txt"))};
      fs.appendFileSync(log, process.argv.slice(2).join(" ") + fs.readFileSync(0) + "\\n");
      setInterval(() => fs.existsSync(log) || process.exit(), 100);`,
  });
  return startServer(box, { cli: box.path("package/dist/server.js") });
}
const listCommands = (box) => box.read("commands.txt").split("\n").filter(Boolean);

test("the server answers initialize before it opens anything, and does not list the tool", async () => {
  const box = sandbox(NOTE);
  addSession(box, ["Which port?", "8080."]);
  const { request } = await startServer(box);
  expect((await request("tools/list")).result.tools.map(({ name }) => name)).not.toContain("hook");
  expect(box.exists("home/.carryover")).toBe(false);
});

test("a prompt gets the command's answer, and the two share what each session was sent", async () => {
  const box = sandbox(NOTE);
  const { prompt } = await startServer(box);
  const command = (fields) => {
    const event = { hook_event_name: "UserPromptSubmit", prompt: PROMPT, cwd: box.cwd, ...fields };
    return box.run(["hook", "claude-code"], { input: JSON.stringify(event) }).stdout.trim();
  };
  const answer = await prompt();
  expect(answer).toContain("hourglass");
  expect([command({ session_id: "s2" }), command({ session_id: "s1" })]).toEqual([answer, ""]);
  expect([await prompt({ session_id: "s2" }), await prompt({ session_id: "s3" })]).toEqual(["", answer]);
  command({ session_id: "s1", hook_event_name: "SessionStart", source: "compact" });
  expect(await prompt()).toBe(answer);
});

test("a note that another process saved a moment ago is recalled, and one that it removed is not", async () => {
  const box = sandbox();
  const [{ prompt }, other] = [await startServer(box), await box.open()];
  for (const session_id of ["a", "b", "c"]) {
    for (const _ of [1, 2]) expect(await prompt({ session_id })).toBe("");
    const { name } = await other.remember(`Glaze firing tests hang without the fake clock ${session_id}-mark`);
    expect(await prompt({ session_id })).toContain(`${session_id}-mark`);
    await other.forget(name);
  }
});

test("many new notes are indexed by another process before the first prompt", async () => {
  const box = sandbox({ ...NOTE, ...MANY_NOTES });
  const { prompt, request } = await startServer(box, { client: "claude-code" });
  await request("tools/list");
  const cache = "home/.carryover/cache/notes.db";
  await expect.poll(() => box.exists(cache) && box.read(cache).includes("hourglass"), POLL).toBe(true);
  await expect.poll(prompt, POLL).toContain("hourglass");
  expect(box.json([]).hooks[0].failures).toEqual([]);
});

test("while many notes are being indexed, old and new notes are recalled, but none that is out of date", async () => {
  const box = sandbox({ ...NOTE, "memory/kiln.md": "Kiln thermocouple calibration drifts in winter" });
  const { prompt } = await startWithSlowCommand(box);
  const recall = (text) => prompt({ prompt: text, session_id: crypto.randomUUID() });
  expect(await recall("Kiln thermocouple calibration drifts")).toContain("winter");
  fs.rmSync(box.path("memory/kiln.md"));
  box.write(MANY_NOTES);
  for (const file of Object.keys(MANY_NOTES)) fs.utimesSync(box.path(file), 1e9, 1e9);
  box.write({ "memory/wheel.md": "Wheel bearings squeak after humid weekends" });
  expect(await recall("Why do the wheel bearings squeak?")).toContain("humid");
  expect([await recall(PROMPT), await recall("Kiln thermocouple calibration drifts")]).toEqual([
    expect.stringContaining("hourglass"),
    "",
  ]);
  await expect.poll(() => listCommands(box), POLL).toEqual([`search note --in notes --limit 1 --json -C ${box.cwd}`]);
});

test("`hook --stream` answers although its input ends while many notes are being indexed", () => {
  const box = sandbox({ ...MANY_NOTES, ...NOTE });
  const event = { hook_event_name: "UserPromptSubmit", session_id: "s1", prompt: PROMPT, cwd: box.cwd };
  const { stdout } = box.run(["hook", "claude-code", "--stream"], { input: `${JSON.stringify({ id: 7, event })}\n` });
  expect(stdout).toMatch(/^\{"id":7,"answer":/);
});

test("ends of turns run one at a time, and the last is not lost when the server exits", async () => {
  const box = sandbox();
  const { child, hook } = await startWithSlowCommand(box);
  for (let turn = 0; turn < 20; turn++) await hook("Stop", { transcript_path: `/turn-${turn}` });
  child.kill();
  await expect.poll(() => listCommands(box).join(), POLL).toContain("turn-19");
  await expect
    .poll(
      () =>
        listCommands(box)
          .map((line) => /turn-\d+/.exec(line)[0])
          .sort(),
      POLL,
    )
    .toEqual(["turn-0", "turn-19"]);
});

const edited = NOTE["memory/glaze.md"].replace("hourglass", "sundial");
test.each<[string, (box) => unknown, string]>([
  ["an edit through a hard link", (box) => fs.writeFileSync(box.path("hard.md"), edited), "sundial"],
  [
    "a folder that is made again",
    (box) => {
      fs.rmSync(box.path("memory"), { recursive: true });
      box.write({ "memory/deep/new.md": edited });
    },
    "sundial",
  ],
  [
    "a folder that is replaced by a link",
    (box) => {
      fs.renameSync(box.path("memory"), box.path("old"));
      box.write({ "elsewhere/.store/glaze.md": edited });
      box.link("elsewhere/glaze.md", box.path("elsewhere/.store/glaze.md"));
      box.link("memory", box.path("elsewhere"));
    },
    "sundial",
  ],
  ["`carryover off`", (box) => box.run(["off"]), "^$"],
])("a server that has long been running notices %s", async (_, change, expected) => {
  const box = sandbox(NOTE);
  fs.linkSync(box.path("memory/glaze.md"), box.path("hard.md"));
  const { prompt } = await startServer(box);
  for (const session_id of ["a", "b", "c"]) expect(await prompt({ session_id })).toContain("hourglass");
  change(box);
  expect(await prompt()).toMatch(new RegExp(expected));
});

test("a new note is recalled when the system has no watchers left", async () => {
  const box = sandbox({
    "memory/other.md": "Shelf",
    "limit.cjs": 'require("node:fs").watch = () => { throw Object.assign(new Error("Limit"), { code: "ENOSPC" }); };',
  });
  const { prompt } = await startServer({ ...box, env: { ...box.env, NODE_OPTIONS: `-r ${box.path("limit.cjs")}` } });
  for (const _ of [1, 2, 3]) expect(await prompt()).toBe("");
  box.write(NOTE);
  expect(await prompt()).toContain("hourglass");
});

test("a running server follows the trust in a repository's own memory folder", async () => {
  const box = sandbox({ "notes/glaze.md": NOTE["memory/glaze.md"] });
  box.write({ "repo/.claude/settings.json": { autoMemoryDirectory: box.path("notes") } });
  const [{ prompt }, other] = [await startServer(box), await box.open()];
  for (const isTrusted of [false, true, true, true, false]) {
    await other.setTrust(isTrusted);
    expect((await prompt({ session_id: crypto.randomUUID() })).includes("hourglass")).toBe(isTrusted);
  }
});

test("a running server finds a session in a transcript folder that was deleted and made again", async () => {
  const box = sandbox();
  addSession(box, ["Which port has the medlar?", "8080."]);
  const { call } = await startServer(box);
  for (const _ of [1, 2, 3]) expect(await call("search", { query: "medlar" })).toContain("Which port");
  fs.rmSync(box.path("home/.claude/projects"), { recursive: true });
  addSession(box, ["Which shelf has the quince?", "The top one."]);
  expect(await call("search", { query: "quince" })).toContain("Which shelf");
});

test("no text of a prompt is left in carryover's folder", async () => {
  const box = sandbox({ ...NOTE, ...MANY_NOTES });
  const { hook, prompt } = await startServer(box);
  await expect.poll(() => prompt({ prompt: `${PROMPT} zinnia` }), POLL).toContain("hourglass");
  await hook("Stop", { last_assistant_message: "zinnia" });
  await expect.poll(() => box.exists("home/.carryover/cache/sessions.db"), POLL).toBe(true);
  const files = fs.readdirSync(box.path("home/.carryover"), { recursive: true });
  expect(files.filter((file) => readTextOrEmpty(box.path(`home/.carryover/${file}`)).includes("zinnia"))).toEqual([]);
});

test("the text of an answer that the host gave up on is sent again", async () => {
  const { prompt, write, lastId } = await startServer(sandbox(NOTE));
  await prompt();
  write({ method: "notifications/cancelled", params: { requestId: lastId() } });
  expect(await prompt()).toContain("hourglass");
  expect(await prompt()).toBe("");
});

test("a subagent of Codex gets a rule that its parent already has", async () => {
  const box = sandbox(RULE);
  const { hook } = await startServer(box);
  const fields = { carryover_host: "codex", cwd: box.path("repo/src"), tool_input: { command: "cat a.ts" } };
  const answers = [];
  for (const threadId of ["s1", "s1", "child", "child"]) answers.push(await hook("PostToolUse", fields, { threadId }));
  expect(answers.map((answer) => answer.includes("path-rule"))).toEqual([true, false, true, false]);
});

test("a call with a made-up folder, event or host gets nothing of another project", async () => {
  const box = sandbox({ ...RULE, "other/CLAUDE.md": "theirs", "other/src/CLAUDE.md": "theirs", "other/src/b.ts": "" });
  await (await box.open({ cwd: "other" })).remember("Glaze firing tests hang without the fake clock");
  const { hook, prompt } = await startServer(box);
  const there = { carryover_host: "codex", cwd: box.path("other") };
  expect([await prompt(there), await prompt({ cwd: there.cwd })]).toEqual(["", ""]);
  expect(await hook("PostToolUse", { ...there, tool_input: { command: `cat ${there.cwd}/src/b.ts` } })).toBe("");
  expect(await hook("SessionStart", there)).toMatch(/^ERROR .*only for the hooks/);
  expect(await hook("BeforeAgent", { ...there, carryover_host: "gemini" })).toMatch(/^ERROR .*only for the hooks/);
});

test("the end of a turn and the next prompt are answered while another process holds the session index", async () => {
  const box = sandbox(NOTE);
  addSession(box, ["Which port?", "8080."]);
  box.run(["sessions"]);
  const { hook, prompt } = await startServer(box);
  const index = openDatabase(box.path("home/.carryover/cache/sessions.db"));
  index.exec("BEGIN EXCLUSIVE");
  expect(await hook("Stop")).toBe("");
  expect(await prompt()).toContain("hourglass");
  index.close();
});

test("the work of a turn's end outlives the server", async () => {
  const box = sandbox();
  box.run(["install", "claude-code"]);
  const { path } = addSession(box, ["Which port?", "8080."]);
  const { child, hook } = await startServer(box);
  await hook("Stop", { transcript_path: path });
  child.kill("SIGKILL");
  await expect.poll(() => box.exists("home/.carryover/hooks/claude-code.log"), POLL).toBe(true);
  await expect.poll(() => fs.readdirSync(box.path("home/.carryover/archive")), POLL).toHaveLength(1);
});

test("a notice from a turn's end comes with a later answer", async () => {
  const { hook, prompt } = await startServer(sandbox({ ...NOTE, "memory/MEMORY.md": "# Notes\n" }));
  await hook("Stop");
  await expect.poll(() => prompt({ prompt: "Rename the header" }), POLL).toContain("`carryover review` has 1 item");
});

test("after an upgrade, hooks are answered by the new release, and the tools still work", async () => {
  const box = sandbox(NOTE);
  const { call, prompt, request } = await startServer(box, { cli: copyPackage(box) });
  for (const method of ["tools/list", "ping"]) await request(method);
  fs.rmSync(box.path("package"), { recursive: true });
  box.write({ "package/dist/cli.js": 'console.log(JSON.stringify({ systemMessage: "new release" }));' });
  expect(await prompt()).toContain("new release");
  expect(await call("remember", { text: "Fire at cone six" })).toContain("Saved");
});

test("after the package is removed, everything still works, and exiting does not bring its folder back", async () => {
  const box = sandbox(NOTE);
  addSession(box, ["Which port has the medlar?", "8080."]);
  const { call, child, hook, prompt, request } = await startServer(box, { cli: copyPackage(box) });
  for (const method of ["tools/list", "ping"]) await request(method);
  fs.rmSync(box.path("package"), { recursive: true });
  expect(await prompt()).toContain("hourglass");
  expect(await call("remember", { text: "Fire at cone six" })).toContain("Saved");
  expect(await call("search", { query: "medlar" })).toContain("Which port");
  expect(await hook("Stop")).not.toContain("ERROR");
  child.stdin.end();
  await once(child, "exit");
  expect([box.exists("package"), box.json([]).hooks[0].failures]).toEqual([false, []]);
});
