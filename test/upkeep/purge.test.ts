import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { needs } from "../support/needs.ts";
import { machine } from "./machine.ts";

const HISTORY = "home/.claude/history.jsonl";
const prompt = (display, project, sessionId) => `${JSON.stringify({ display, project, sessionId })}\n`;
const leftPaths = ({ left }) => left.map((one) => one.path);

test("erases every byte of the project, and nothing of a nested repository", async () => {
  const box = machine({ "home/studio/plan.txt": "mine" });
  box.repository("home/studio/kiln");
  const [outer, inner] = [await box.open({ cwd: "home/studio" }), await box.open({ cwd: "home/studio/kiln" })];
  await outer.setArchive({ on: true });
  await outer.setTrust(true);
  await outer.remember("The marzipan is in the attic");
  await outer.forget((await outer.remember("Marzipan, or marzipan, went stale")).name);
  await inner.remember("The nougat is fired twice");
  const { id } = box.session("home/studio", "Order marzipan");
  box.session("home/studio", "Look for marzipan", { parent: id });
  const kept = box.session("home/studio/kiln", "Order nougat");
  box.write({
    [`home/.claude/file-history/${id}/a@v1`]: "marzipan",
    [`home/.claude/file-history/${kept.id}/a@v1`]: "nougat",
    [HISTORY]: prompt("marzipan", box.path("home/studio"), id) + prompt("nougat", kept.cwd, kept.id),
  });
  await outer.catchUp();
  expect(box.found("marzipan")).toEqual(["note", "session"]);
  const working = box.snapshot("home/studio");

  const { stdout } = box.run(["purge", "../home/studio", "--yes"]);
  expect(stdout).toContain("1 note, 1 session, 1 line of history.jsonl and 3 recorded changes");
  expect(stdout).toContain(`${id}.jsonl`);
  expect(box.holding("marzipan")).toEqual([]);
  expect(box.read("home/.carryover/trust.json")).not.toContain("studio");
  expect(fs.existsSync(box.folderOf("home/studio"))).toBe(false);
  expect(box.found("marzipan")).toEqual([]);
  expect(box.found("nougat")).toEqual(["note", "session"]);
  expect(box.holding("nougat", "home/.claude")).toHaveLength(5);
  expect(await inner.history()).toHaveLength(1);
  expect(box.snapshot("home/studio")).toEqual(working);
});

test("deletes only this project's transcript from a folder that two projects share", () => {
  const box = machine();
  for (const name of ["倉庫", "経理"]) box.repository(`home/clients/${name}`);
  const [own, other] = [
    box.session("home/clients/倉庫", "Count crates"),
    box.session("home/clients/経理", "File taxes"),
  ];
  box.run(["remember", "Invoices are monthly"], { cwd: "home/clients/経理" });

  const { left } = box.json(["purge", "--yes"], { cwd: "home/clients/倉庫" });
  expect(left).toEqual([
    { path: path.join(path.dirname(own.path), "memory"), reason: expect.stringContaining("経理") },
  ]);
  expect([own, other].map((session) => fs.existsSync(session.path))).toEqual([false, true]);
  expect(box.json(["notes"], { cwd: "home/clients/経理" })).toHaveLength(1);
});

test("a project with no sessions left still counts as sharing the folder", () => {
  const box = machine();
  for (const name of ["a-b", "a_b"]) box.repository(name);
  box.run(["remember", "Invoices are monthly"], { cwd: "a_b" });
  expect(box.json(["purge", "--yes"], { cwd: "a-b" }).deletes).toEqual([]);
});

test("deletes the sessions of subfolders and worktrees, wherever their transcripts are", () => {
  const box = machine({ "repo/src/a": "" });
  box.git(["commit", "-qm", "first", "--allow-empty"]);
  box.git(["worktree", "add", "-q", "../fix"]);
  const sessions = [box.session("repo/src", "one"), box.session("fix", "two")];
  expect(box.json(["purge", "--yes"]).sessions.sort()).toEqual(sessions.map(({ id }) => id).sort());
  expect(box.snapshot("home/.claude")).toEqual({});
});

test("keeps the other lines of history.jsonl byte for byte", () => {
  needs("modes");
  const box = machine();
  const others = [
    Buffer.from(`{ "display": "spaced",  "project": "${box.cwd}-two" }\r\n\n{"display":"torn\n`),
    Buffer.from([0xff, 0xfe, 0, 10]),
    Buffer.from(prompt(box.cwd, "/elsewhere", "other").trim()),
  ];
  const own = Buffer.from(prompt("mine", box.cwd, "swept long ago"));
  box.write({ [HISTORY]: Buffer.concat(others.flatMap((other) => [own, other])) });
  fs.chmodSync(box.path(HISTORY), 0o640);
  expect(box.json(["purge", "--yes"]).prompts).toBe(3);
  expect(fs.readFileSync(box.path(HISTORY))).toEqual(Buffer.concat(others));
  expect(fs.statSync(box.path(HISTORY)).mode & 0o777).toBe(0o640);
});

test("--session deletes one session, and nothing else", () => {
  const box = machine({ "memory/a.md": "A note." });
  const [going, kept] = [box.session("repo", "marzipan"), box.session("repo", "nougat")];
  box.write({ [HISTORY]: prompt("marzipan", box.cwd, going.id) + prompt("nougat", box.cwd, kept.id) });
  box.found("marzipan");
  for (const id of ["", going.id[0], "../memory"]) expect(box.run(["purge", "--yes", "--session", id]).status).toBe(2);
  box.json(["purge", "--yes", "--session", going.id.slice(0, 8)]);
  expect(box.holding("marzipan")).toEqual([]);
  expect(box.holding("nougat", "home/.claude")).toHaveLength(2);
  expect(box.exists("memory/a.md")).toBe(true);
});

test("keeps and lists other hosts' files, and sessions with no known project", () => {
  const box = machine({ "memory/../unknown.jsonl": '{"type":"summary","summary":"x"}\n' });
  const others = ["codex", "gemini", "opencode"].map((host) => box.session("repo", "marzipan", { host }).path);
  expect(box.found("marzipan")).toHaveLength(3);
  const stays = [...others, path.join(box.projectDir, "unknown.jsonl")];
  expect(leftPaths(box.json(["purge", "--yes"])).sort()).toEqual(stays.sort());
  expect(stays.every((file) => fs.existsSync(file))).toBe(true);
  expect(box.found("marzipan")).toEqual([]);
  expect(box.holding("marzipan", "home/.carryover")).toEqual([]);
});

test.each(["home/.claude/settings.json", "repo/.claude/settings.json"])("leaves a folder that %s chose", (file) => {
  const box = machine({ [file]: { autoMemoryDirectory: "~/papers" }, "home/papers/thesis.md": "Mine." });
  box.session("repo", "hello");
  expect(leftPaths(box.json(["purge", "--yes"]))).toEqual([box.path("home/papers")]);
  expect(box.read("home/papers/thesis.md")).toBe("Mine.");
});

test("follows no symlink out of the folder, and never uses an id as a path", () => {
  const box = machine({ "home/papers/thesis.md": "Mine.", "home/.claude/plans/a.md": "Mine too." });
  const { id } = box.session("repo", "hello");
  box.link("memory", box.path("home/papers"));
  box.link(`home/.claude/file-history/${id}`, box.path("home/papers"));
  box.link(`memory/../${id}/tool-results`, box.path("home/papers"));
  const record = { type: "user", cwd: box.cwd, sessionId: "../plans", message: { content: "hi" } };
  box.write({ [path.join(box.projectDir, "...jsonl")]: record });
  expect(leftPaths(box.json(["purge", "--yes"]))).toHaveLength(2);
  expect(["home/papers/thesis.md", "home/.claude/plans/a.md"].map(box.exists)).toEqual([true, true]);
});

test("a path that does not exist never means the repository around it", () => {
  const box = machine({ "memory/a.md": "A note." });
  const gone = box.session("old", "marzipan");
  expect(box.run(["purge", "typo", "--yes"]).stdout).toContain("nothing to purge");
  expect(box.run(["purge", "", "--yes"]).status).toBe(2);
  expect(box.json(["purge", "../old", "--yes"]).sessions).toEqual([gone.id]);
  expect(box.exists("memory/a.md")).toBe(true);
});

test("a note that was moved away stays, and one that was moved in is erased from both histories", async () => {
  const box = machine();
  box.repository("other");
  const [here, there] = [await box.open(), await box.open({ cwd: "other" })];
  await here.move((await here.remember("The nougat is soft")).name, "../other");
  await there.move((await there.remember("The marzipan is hard")).name, "../repo");
  await here.purge();
  expect(box.holding("marzipan")).toEqual([]);
  expect((await there.notes()).map(({ description }) => description)).toEqual(["The nougat is soft"]);
  expect(await there.history()).toHaveLength(1);
});

test.each([
  ["on a dry run", ["--dry-run", "--yes"], {}, {}, 0, "Would purge"],
  ["with nobody to ask", [], {}, {}, 2, "Would purge"],
  ["for an agent", ["--yes"], { CLAUDECODE: "1" }, {}, 2, "an agent started"],
  ["with the user's settings broken", ["--yes"], {}, { "home/.claude/settings.json": "{" }, 2, "not valid JSON"],
  ["with managed settings broken", ["--yes"], {}, { "managed/managed-settings.json": "[]" }, 2, "not valid JSON"],
])("deletes nothing %s", (_, flags, env, files, status, words) => {
  const box = machine({ "memory/a.md": "A note.", ...files });
  box.session("repo", "hello");
  const before = box.snapshot("home/.claude");
  const run = box.run(["purge", ...flags], { env });
  expect([run.status, run.stdout + run.stderr]).toEqual([status, expect.stringContaining(words)]);
  expect(box.snapshot("home/.claude")).toEqual(before);
});

test.each([true, false])(
  "keeps no path of the project, and no history of its subagents (still there: %s)",
  async (exists) => {
    const box = machine({ "quince/.claude/agents/cook.md": "---\nname: cook\nmemory: local\n---\nCook." });
    for (const agent of [undefined, "cook"]) {
      const memory = await box.open({ cwd: "quince", agent });
      await memory.forget((await memory.remember("The marzipan went stale")).name);
      await memory.remember("The nougat is fresh");
      await memory.search("nougat");
    }
    if (!exists) fs.rmSync(box.path("quince"), { recursive: true });
    const working = box.snapshot("quince");
    const left = leftPaths(box.json(["purge", "../quince", "--yes"]));
    expect(left).toEqual(exists ? [box.path("quince/.claude/agent-memory-local/cook")] : []);
    for (const word of ["marzipan", "nougat", "quince"]) expect(box.holding(word), word).toEqual([]);
    expect(box.snapshot("quince")).toEqual(working);
  },
);
