import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { formatRecalledNotes } from "../../src/context/quote-for-model.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession, HOST_NAMES } from "../support/transcripts.ts";

const NOTES = {
  "memory/glaze.md": "---\nname: Celadon Glaze\n---\nFire it at cone ten.",
  "memory/clay.md": "Clay arrives on Mondays.",
  "home/.claude/memory/tone.md": "Be brief.",
  "home/.claude/memory/clay.md": "Prefers porcelain.",
};
const mcpRead = (input, more = {}) => ({ tool: "mcp__carryover__read", input, ...more });
const recalled = (file, body = "Text") => ({
  injected: formatRecalledNotes([{ path: file, modified: "2026-01-01T00:00:00Z", description: "", body }], "glaze"),
});

/** Maps each used note's name to how often it was recalled and opened. */
async function countUses(box, { scope, ...options } = {}) {
  const { notes } = await (await box.open(options)).usage({ scope });
  return Object.fromEntries(
    Object.entries(notes).map(([file, use]) => [path.parse(file).name, [use.recalled, use.opened]]),
  );
}

test.each(HOST_NAMES)("%s: a shell read counts once, and a write or a listing does not", async (host) => {
  const box = sandbox(NOTES);
  const [glaze, clay] = [box.path("memory/glaze.md"), box.path("memory/clay.md")];
  const others = [`ls -l ${clay}`, `cat > ${clay}`, `sed -i s/a/b/ ${clay}`, `grep -l x ${clay}`, `echo cat ${clay}`];
  const steps = [{ run: `cat ${glaze}` }, { edit: clay, content: "x" }, ...others.map((run) => ({ run }))];
  addSession(box, ["Look", ...steps], { host });
  expect(await countUses(box)).toEqual({ glaze: [0, 1] });
});

test.each(["claude-code", "codex", "gemini", "opencode", "pi"])("%s: the hook's recall counts", async (host) => {
  const box = sandbox(NOTES);
  const lookalike = `${box.path("memory/clay.md")} (saved 2026-01-01, today):`;
  addSession(box, ["Which glaze?", recalled(box.path("memory/glaze.md"), lookalike), "Celadon."], { host });
  expect(await countUses(box)).toEqual({ glaze: [1, 0] });
});

test.each([
  'cat "$HOME/DIR/glaze.md"',
  "head -n 5 ~/DIR/glaze.md | wc -l",
  "cd ~/DIR && sed -n 1,9p glaze.md glaze.md",
  "cat ../home/DIR/glaze.md",
  "cat ../link/glaze.md",
])("%s opens the note", async (command) => {
  const box = sandbox(NOTES);
  box.link("link", box.path("memory/"));
  const dir = path.relative(box.home, box.path("memory/"));
  addSession(box, ["Look", { run: command.replace("DIR", dir) }]);
  expect(await countUses(box)).toEqual({ glaze: [0, 1] });
});

test("a call that failed, the index, and a note that is gone do not count", async () => {
  const box = sandbox({ ...NOTES, "memory/MEMORY.md": "- [Glaze](glaze.md)\n" });
  const [glaze, failed] = [box.path("memory/glaze.md"), { exit: 1, output: "No such file" }];
  const reads = ["memory/MEMORY.md", "memory/gone.md", "repo/glaze.md"].map((file) => ({ read: box.path(file) }));
  addSession(box, [
    "Look",
    { read: glaze, ...failed },
    { run: `cat ${glaze}`, ...failed },
    mcpRead({ name: "glaze" }, failed),
    ...reads,
  ]);
  expect(await countUses(box)).toEqual({});
});

test("a name means the note that the tool returned for it, in the session's own project", async () => {
  const box = sandbox({ ...NOTES, "other/x": "" });
  const names = ["glaze.md", "celadon glaze", "clay", "tone", "global:clay", "nothing"].map((name) =>
    mcpRead({ name }),
  );
  const view = (file) => ({ tool: "memory", input: { command: "view", path: file } });
  const foreign = { tool: "mcp__wiki__read", input: { name: "glaze" } };
  addSession(box, [
    "Look",
    ...names,
    mcpRead({ name: "clay", scope: "global" }),
    view("/memories/glaze.md"),
    view("/memories"),
    foreign,
  ]);
  addSession(box, ["Look", mcpRead({ name: "clay" })], { cwd: box.path("other") });
  expect(await countUses(box)).toEqual({ glaze: [0, 3], clay: [0, 1] });
  expect(await countUses(box, { scope: "global" })).toEqual({ tone: [0, 1], clay: [0, 3] });
});

test("turns that a fork copied count once", async () => {
  const box = sandbox(NOTES);
  const glaze = box.path("memory/glaze.md");
  const { id, path: file } = addSession(box, ["Look", recalled(glaze), { read: glaze }]);
  const fork = crypto.randomUUID();
  fs.writeFileSync(
    file.replace(id, fork),
    fs.readFileSync(file, "utf8").replaceAll(`"sessionId":"${id}"`, `"sessionId":"${fork}"`),
  );
  expect((await (await box.open()).usage()).notes[glaze]).toMatchObject({
    recalled: 1,
    opened: 1,
    sessions: 1,
    lastRecalled: JSON.parse(fs.readFileSync(file, "utf8").match(/^.*hook_additional_context.*$/m)[0]).timestamp,
  });
});

test("a session of the library records what it recalled", async () => {
  const box = sandbox({
    "memory/glaze.md": "---\ndescription: Glaze firing tests hang without the fake clock\n---\nUse it.",
  });
  const session = await (await box.open()).startSession();
  await session.prompt("Why do the glaze firing tests hang without the fake clock?");
  expect(await countUses(box)).toEqual({ glaze: [1, 0] });
});

test("uses early in a long session stay, also in the archive alone and after a relink", async () => {
  const box = sandbox(NOTES);
  const glaze = box.path("memory/glaze.md");
  const later = Array.from({ length: 100 }, (_, n) => ({ read: box.path(`repo/${n}.md`) }));
  const { path: file } = addSession(box, [
    "Look",
    recalled(glaze),
    { read: glaze },
    mcpRead({ name: "glaze" }),
    ...later,
  ]);
  const memory = await box.open();
  await memory.setArchive({ on: true });
  await memory.catchUp();
  await memory.close();
  fs.rmSync(file);
  fs.rmSync(box.path("home/.carryover/cache"), { recursive: true });
  expect(await countUses(box)).toEqual({ glaze: [1, 2] });
  fs.renameSync(box.cwd, box.path("oven"));
  await (await box.open({ cwd: "oven" })).relink(box.cwd);
  expect(await countUses(box, { cwd: "oven" })).toEqual({ glaze: [1, 2] });
});

test("a budget that runs out is reported, and the next call resumes", async () => {
  const box = sandbox(NOTES);
  for (let n = 0; n < 3; n++)
    addSession(box, ["Look", { read: box.path("memory/glaze.md") }], { at: `2026-05-0${n + 1}T10:00:00.000Z` });
  const memory = await box.open();
  await memory.notes();
  expect(box.exists("home/.carryover/cache/sessions.db")).toBe(false);
  expect(await memory.usage({ budgetMs: 0 })).toMatchObject({ complete: false });
  const usage = await memory.usage();
  expect(usage).toMatchObject({ complete: true, sessions: 3, since: expect.stringMatching(/^2026-05-01/) });
  expect(Object.values(usage.notes)).toMatchObject([
    { opened: 3, sessions: 3, lastUsed: expect.stringMatching(/^2026-05-03/) },
  ]);
});

test("`notes` lists the notes even if the records of sessions are damaged", () => {
  const { status, stdout, stderr } = sandbox({ ...NOTES, "home/.carryover/sessions.json": "{" }).run(["notes"]);
  expect([status, stdout, stderr]).toEqual([
    0,
    expect.stringContaining("glaze"),
    expect.stringContaining("not counted"),
  ]);
});

describe("with a subagent's note", () => {
  function used() {
    const box = sandbox({
      ...NOTES,
      "repo/.claude/agents/critic.md": "---\nname: critic\nmemory: project\n---\nReview.",
      "repo/.claude/agent-memory/critic/style.md": "Short lines.",
    });
    const { id } = addSession(box, [
      "Look",
      recalled(box.path("home/.claude/memory/tone.md")),
      mcpRead({ name: "glaze" }),
    ]);
    addSession(box, ["Review", { read: box.path("repo/.claude/agent-memory/critic/style.md") }], { parent: id });
    return box;
  }

  test("`notes` shows the use of each scope's notes", async () => {
    const box = used();
    expect(await countUses(box, { agent: "critic" })).toEqual({ style: [0, 1] });
    const { stdout } = box.run(["notes", "--wait"]);
    expect(stdout).toMatch(/Last used +Recalled +Opened.*counted in 1 session since/s);
    expect(stdout).toMatch(/^clay .* - +0 +0 /m);
    expect(box.json(["notes", "tone", "--wait"]).usage).toMatchObject({ recalled: 1, counted: { complete: true } });
  });

  test("`context --session` names the notes, also for another host", async () => {
    const box = used();
    const memory = await box.open();
    const { notes } = await memory.pastContext();
    expect(notes.map(({ name, scope, recalled, opened }) => [name, scope, recalled, opened]).sort()).toEqual([
      ["glaze", "project", 0, 1],
      ["style", "agent", 0, 1],
      ["tone", "global", 1, 0],
    ]);
    const { id } = addSession(box, ["Look", recalled(box.path("memory/clay.md"))], { host: "codex" });
    expect(box.run(["context", "--session", id]).stdout).toMatch(/Notes\n.*\n +clay +project +1 +0/);
  });
});

test("an agent with memory of its own opens its own note, and not the project's of that name", async () => {
  const box = sandbox({
    ...NOTES,
    "repo/.claude/agents/potter.md": "---\nname: potter\nmemory: project\n---\nThrow pots.",
    "repo/.claude/agents/plain.md": "---\nname: plain\n---\nSweep up.",
    "repo/.claude/agent-memory/potter/glaze.md": "Dip it twice.",
  });
  const memory = await box.open();
  const [asPotter, asPlain] = [
    await memory.startSession({ agent: "potter" }),
    await memory.startSession({ agent: "plain" }),
  ];
  for (const [i, session] of [asPotter, asPlain, await asPlain.subagent("potter")].entries()) {
    await session.prompt("Look");
    const input = { command: "view", path: "/memories/glaze.md" };
    session.reply({ content: [{ type: "tool_use", id: `call${i}`, name: "memory", input }] });
  }
  expect(await countUses(box)).toEqual({ glaze: [0, 1] });
  expect(await countUses(box, { agent: "potter" })).toEqual({ glaze: [0, 2] });
});
