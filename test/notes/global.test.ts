import fs from "node:fs";
import { expect, test } from "vitest";
import { startServer } from "../mcp/support.ts";
import { needs } from "../support/needs.ts";
import { sandbox } from "../support/sandbox.ts";
import { expectSound } from "./support.ts";

const GLOBAL = { scope: "global" };
const DIR = "home/.claude/memory";
const EMOJI = "Never put emoji in commit messages";
const PROMPT = "Should commit messages have emoji?";
const names = (notes) => notes.map(({ name }) => name).sort();
const machine = (files = {}) => sandbox({ "other/CLAUDE.md": "", ...files });

test("a global note is found, recalled and opened in another project, and a project's note is not", async () => {
  const box = machine();
  const [here, there] = [await box.open(), await box.open({ cwd: "other" })];
  expect(await there.recall(PROMPT)).toEqual([]);
  const saved = await here.remember(EMOJI, GLOBAL);
  expect(saved).toMatchObject({ scope: "global", path: box.path(`${DIR}/${saved.name}.md`), needsHooks: true });
  expect(await here.remember("Commit messages name the kiln")).toMatchObject({ scope: "project" });
  const found = { name: saved.name, scope: "global" };
  expect(await there.search("commit messages")).toMatchObject([found]);
  expect(await there.recall(PROMPT)).toMatchObject([found]);
  expect(await Promise.all([saved.name, saved.path].map(there.note))).toMatchObject([found, found]);
  expect(await there.notes(GLOBAL)).toMatchObject([found]);
  expect(await there.notes()).toEqual([]);
  expectSound(box.path(DIR));
});

test("with one name in both scopes, each hit opens itself, and a change stays in its scope", async () => {
  const memory = await machine().open();
  await memory.remember("Glaze everywhere", { name: "glaze", ...GLOBAL });
  expect((await memory.remember("Glaze here", { name: "glaze" })).warning).toContain("global note has the same name");
  const hits = await memory.search("glaze");
  expect(names(hits)).toEqual(["glaze", "global:glaze"]);
  for (const { name, path, scope } of hits) expect(await memory.note(name)).toMatchObject({ name, path, scope });
  await memory.remember("Glaze anywhere", { name: "global:glaze", ...GLOBAL });
  await memory.forget("glaze");
  await expect(memory.forget("glaze")).rejects.toThrow("is a global note");
  await expect(memory.openText("glaze")).rejects.toThrow("is a global note");
  await memory.erase("glaze");
  expect((await memory.note("glaze")).body).toBe("Glaze anywhere\n");
});

test("a global note's name never selects a project's note with a similar one", async () => {
  const memory = await machine({ "memory/code_style.md": "Tabs" }).open();
  expect((await memory.remember("Spaces", { name: "code-style", ...GLOBAL })).type).toBe("user");
  expect((await memory.note("code-style")).scope).toBe("global");
  await expect(memory.forget("code-style")).rejects.toThrow("is a global note");
  await expect(memory.erase("code-style")).rejects.toThrow("is a global note");
  await expect(memory.promote("code-style", { to: "user" })).rejects.toThrow("is a global note");
  await expect(memory.move("code-style", GLOBAL)).rejects.toThrow("is a global note");
  expect(names(await memory.notes())).toEqual(["code_style"]);
});

test("an index that search returns can be opened", async () => {
  const memory = await machine({ "memory/MEMORY.md": "Kiln here", [`${DIR}/MEMORY.md`]: "Kiln everywhere" }).open();
  const hits = await memory.search("kiln");
  expect(names(hits)).toEqual(["MEMORY", "global:MEMORY"]);
  for (const { name, path } of hits) expect((await memory.note(name)).path).toBe(path);
});

test("a plain undo goes back through both scopes, but leaves what was saved from another project", async () => {
  const box = machine();
  const [here, there] = [await box.open(), await box.open({ cwd: "other" })];
  await here.remember("First", GLOBAL);
  await here.remember("Second");
  await here.remember("Third", GLOBAL);
  await there.remember("Elsewhere", GLOBAL);
  for (const name of ["third", "second", "first"])
    expect((await here.undo()).undone.files.some(({ path }) => path.endsWith(`${name}.md`))).toBe(true);
  await expect(here.undo()).rejects.toThrow("nothing to undo");
  expect(names(await here.notes(GLOBAL))).toEqual(["elsewhere"]);
  const { change } = await here.undo(undefined, GLOBAL);
  expect(await here.notes(GLOBAL)).toEqual([]);
  await here.undo(change.id);
  expect(names(await here.notes(GLOBAL))).toEqual(["elsewhere"]);
});

test("a note moves to the global notes and back, each as one change", async () => {
  const box = machine();
  const memory = await box.open();
  const places = async () => [names(await memory.notes()), names(await memory.notes(GLOBAL))];
  await memory.remember(EMOJI, { name: "emoji" });
  expect(box.json(["move", "emoji", "--global"]).notes).toMatchObject([{ name: "emoji", scope: "global" }]);
  expect(await places()).toEqual([[], ["emoji"]]);
  await expect(memory.erase("emoji")).rejects.toThrow("is a global note");
  expect(box.json(["move", "emoji", "--project", "."]).notes).toMatchObject([{ scope: "project" }]);
  expect(await places()).toEqual([["emoji"], []]);
  box.json(["undo"]);
  expect(await places()).toEqual([[], ["emoji"]]);
  await memory.move("emoji", box.path("other"));
  expect(await places()).toEqual([[], []]);
  await memory.undo();
  expect(await places()).toEqual([[], ["emoji"]]);
  await memory.remember("Emoji are fine here", { name: "emoji" });
  await memory.move("emoji", { scope: "project" });
  expect(await places()).toEqual([["emoji", expect.stringMatching(/^emoji-/)], []]);
  for (const dir of [DIR, "memory"]) expectSound(box.path(dir));
});

test("the commands take --global, and the history names the agent and the project", () => {
  needs("posix");
  const box = machine();
  const { stdout } = box.run(["remember", EMOJI, "--name", "user", "--global"], { env: { CODEX_THREAD_ID: "1" } });
  expect(stdout).toMatch(/No agent will see it yet.*undo \w+ --global/s);
  expect(box.run(["history", "--global"], { cwd: "other" }).stdout).toContain(`by cli (agent), codex in ${box.cwd}`);
  box.json(["edit", "user", "--global"], { env: { EDITOR: "sed -i.old s/Never/Seldom/" } });
  expect(box.json(["notes", "user", "--global"]).body).toContain("Seldom");
  expect(box.run(["forget", "user"]).stderr).toContain("Add --global");
  expect(box.run(["forget", "user", "--dry-run"]).status).toBe(2);
  expect(box.json(["search", "emoji"])).toHaveLength(1);
  box.json(["forget", "user", "--global", "--forever", "--yes"]);
  expect(box.json(["notes", "--global"])).toEqual([]);
  for (const entry of fs.readdirSync(box.path("home"), { recursive: true, withFileTypes: true }))
    if (entry.isFile()) expect(fs.readFileSync(`${entry.parentPath}/${entry.name}`, "latin1")).not.toContain("emoji");
});

test.each(["claude-code", "codex", "gemini", "opencode", "copilot", "pi", "qwen", "cursor"])(
  "the hooks of %s are enough for a global note to be seen",
  async (host) => {
    const box = machine();
    box.json(["install", host]);
    const memory = await box.open();
    expect(await memory.remember(EMOJI, GLOBAL)).not.toHaveProperty("needsHooks");
  },
);

test("a project with auto memory off neither gets nor saves global notes", async () => {
  const box = machine({ "repo/.claude/settings.json": { autoMemoryEnabled: false } });
  const [off, on] = [await box.open(), await box.open({ cwd: "other" })];
  const { name, change } = await on.remember(EMOJI, GLOBAL);
  expect([await off.search("emoji", { allProjects: true }), await off.recall(PROMPT)]).toEqual([[], []]);
  const calls = [
    () => off.remember("More", GLOBAL),
    () => off.note(name),
    () => off.notes(GLOBAL),
    () => off.history(GLOBAL),
    () => off.undo(change, GLOBAL),
    () => on.move(name, box.cwd),
  ];
  for (const call of calls) await expect(call()).rejects.toMatchObject({ code: "memory-off" });
});

test("a global folder that cannot be read is reported, and the project's notes are still found", () => {
  needs("modes");
  const box = machine({ "memory/kiln.md": "The kiln is gas fired", [`${DIR}/emoji.md`]: EMOJI });
  fs.chmodSync(box.path(DIR), 0);
  const { stdout, stderr } = box.runReadOnly(["search", "kiln"], "repo");
  fs.chmodSync(box.path(DIR), 0o700);
  expect([stdout, stderr]).toEqual([expect.stringContaining("gas fired"), expect.stringContaining(".claude/memory")]);
});

test("a store has no global scope, and an unknown scope is refused", async () => {
  const box = machine();
  const store = { offDisk: true, write: () => Promise.reject(new Error("It must not be written.")) };
  await expect((await box.open({ store })).remember(EMOJI, GLOBAL)).rejects.toThrow("no global scope");
  await expect((await box.open()).remember(EMOJI, { scope: "user" })).rejects.toMatchObject({ code: "bad-input" });
  expect(box.exists(DIR)).toBe(false);
});

test.each(["~/.claude/memory", "~/.claude", "link"])(
  "a repository cannot save global notes through %s",
  async (dir) => {
    const box = machine({ "repo/.claude/agents/potter.md": "---\nname: potter\nmemory: project\n---\n" });
    box.link("repo/.claude/agent-memory/potter", box.path(DIR));
    const autoMemoryDirectory = dir === "link" ? box.path("repo/.claude/agent-memory/potter") : dir;
    box.write({ "repo/.claude/settings.json": { autoMemoryDirectory } });
    const memory = await box.open();
    const { name } = await memory.remember(EMOJI, GLOBAL);
    const save = (into) => into.remember("Planted", { name: dir === "~/.claude" ? "memory/planted" : "planted" });
    await expect(save(memory)).rejects.toMatchObject({ code: "untrusted" });
    expect((await memory.note(name)).scope).toBe("global");
    await memory.setTrust(true);
    for (const into of [memory, await box.open({ agent: "potter" })])
      await expect(save(into)).rejects.toMatchObject({ code: "forbidden" });
    expect((await memory.search("commit")).filter(({ path }) => path.endsWith(`${name}.md`))).toHaveLength(1);
    expect(names(await memory.notes(GLOBAL))).toEqual([name]);
  },
);

test("a user whose own setting names the global folder keeps using it, and finds each note once", async () => {
  const memory = await machine({ "home/.claude/settings.json": { autoMemoryDirectory: "~/.claude/memory" } }).open();
  const { name, scope } = await memory.remember(EMOJI);
  expect(scope).toBe("global");
  expect(await memory.search("emoji")).toMatchObject([{ name, scope }]);
  await memory.undo();
  expect(await memory.notes()).toEqual([]);
});

test("a project's folder inside the global one stays that project's", async () => {
  const box = machine({ "repo/.claude/settings.local.json": { autoMemoryDirectory: "~/.claude/memory/pottery" } });
  const [here, there] = [await box.open(), await box.open({ cwd: "other" })];
  await here.setTrust(true);
  await here.remember("Fire at cone six");
  expect(await here.search("cone")).toMatchObject([{ scope: "project" }]);
  await there.remember(EMOJI, GLOBAL);
  expect([await there.search("cone"), (await there.notes(GLOBAL)).length]).toEqual([[], 1]);
  expect(box.read(`${DIR}/MEMORY.md`)).not.toContain("cone");
});

test("the server saves, reads and forgets global notes, and recalls one that another process just saved", async () => {
  const box = machine();
  const [{ call, prompt }, other] = [await startServer(box), await box.open({ cwd: "other" })];
  for (let i = 0; i < 3; i++) await prompt({ prompt: PROMPT });
  await other.remember(EMOJI, GLOBAL);
  expect(await prompt({ prompt: PROMPT })).toContain(EMOJI);
  for (let i = 0; i < 3; i++) await prompt({ prompt: PROMPT });
  await other.remember("Answer questions on porcelain glazes in Welsh", GLOBAL);
  expect(await prompt({ prompt: "A question on porcelain glazes" })).toContain("Welsh");
  expect(await call("remember", { text: "I am a potter", name: "job", ...GLOBAL })).toContain("all your projects");
  expect(await other.history({ limit: 1, ...GLOBAL })).toMatchObject([{ actor: "mcp (test)", project: box.cwd }]);
  expect(await call("read", { name: "job", ...GLOBAL })).toContain("> I am a potter");
  expect(await call("forget", { name: "job" })).toMatch(/^ERROR .*scope: "global"/);
  expect(await call("forget", { name: "job", ...GLOBAL })).toContain("Forgot the global note");
});

test("the name in a global note's front matter moves it, and other commands say that it is global", async () => {
  const memory = await machine({ [`${DIR}/feedback_tabs.md`]: "---\nname: Indent rule\n---\nUse tabs\n" }).open();
  for (const name of ["Indent rule", "feedback-tabs", "global:feedback_tabs"]) {
    await expect(memory.forget(name)).rejects.toThrow("is a global note");
    await expect(memory.history({ name })).rejects.toThrow("is a global note");
    await expect(memory.move(name, GLOBAL)).rejects.toMatchObject({ hint: "It need not be moved." });
    for (const to of [".", "../other"]) {
      expect((await memory.move(name, to)).notes).toMatchObject([{ name: "feedback_tabs", scope: "project" }]);
      await memory.undo();
    }
  }
});

test("a dry run of forget refuses what the real command refuses", async () => {
  const box = machine({ "memory/MEMORY.md": "- [A](a.md)\n", "memory/a.md": "A", [`${DIR}/b.md`]: "B" });
  const dryRun = (...args) => box.run(["forget", ...args, "--dry-run"]).stderr;
  for (const more of [[], ["--forever"]]) {
    expect(dryRun("MEMORY", ...more)).toContain('There is no note "MEMORY"');
    expect(dryRun("b", ...more)).toContain("is a global note");
  }
});
