import fs from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { Caches } from "../../src/search/caches.ts";
import { eraseSessions } from "../../src/transcripts/erase.ts";
import { dropCache, ownBytes } from "../search/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

const ids = (found) => found.map(({ sessionId }) => sessionId);
const line = (uuid, content) => JSON.stringify({ type: "user", uuid, message: { role: "user", content } });

function cachesOf(box) {
  const caches = new Caches(box.workspace(), false);
  onTestFinished(() => caches.close());
  return caches;
}

test("a session is listed and read with its subagent's work", async () => {
  const box = sandbox();
  const { id, path, at } = addSession(box, ["Find the leak", "Looking.", { run: "npm test" }]);
  addSession(box, ["Search the pool", "The valve drips."], { parent: id, at: Date.now() + 5000 });
  expect(box.json(["sessions"])).toMatchObject([
    { sessionId: id, host: "claude-code", at, title: "Find the leak", path },
  ]);
  expect(ids(box.json(["search", "valve leak"]))).toEqual([id]);
  const { turns } = box.json(["sessions", id.slice(0, 8)]);
  expect(turns.map(({ text }) => text)).toEqual(["Find the leak", "Looking.", "Search the pool", "The valve drips."]);
  expect(box.run(["sessions", id]).stdout).toMatch(/You:\nFind the leak\n\nAgent:\nLooking.\n {2}\$ npm test/);
  expect(box.run(["sessions", "no-such-id"]).status).toBe(2);
  expect((await (await box.open()).prompts())[0].turns).toMatchObject([{ text: "Find the leak" }]);
});

test("incomplete lines are skipped, and a growing session gives each word once", () => {
  const box = sandbox();
  const { path } = addSession(box, ["apricot"]);
  const odd = ['{"type":"user","message":{"con', "", "null", "\0".repeat(64), '{"type":"new-kind","message":7}'];
  const torn = line("m", "medlar");
  fs.appendFileSync(path, [...odd, line("d", "damson"), torn.slice(0, 30)].join("\n"));
  expect(box.json(["search", "damson"])).toHaveLength(1);
  fs.appendFileSync(path, `${torn.slice(30)}\n${line("s", "sloe")}\n`);
  for (const word of ["apricot", "damson", "medlar", "sloe"])
    expect(box.json(["search", word])).toMatchObject([{ passages: [{ text: word }] }]);
});

test("a rewritten transcript loses its old words", () => {
  const box = sandbox();
  const session = addSession(box, ["apricot jam"]);
  box.json(["search", "apricot"]);
  addSession(box, ["damson jam, and more of it"], session);
  expect(box.json(["search", "apricot jam"])).toMatchObject([{ passages: [{ text: "damson jam, and more of it" }] }]);
  expect(ownBytes(box)).not.toContain("apricot");
});

test("a huge transcript is searched in a small heap", () => {
  const box = sandbox();
  const { path } = addSession(box, [{ user: "See this", image: "iVBORw0KGgo1".repeat(3_500_000) }]);
  const output =
    `${line("t", [{ type: "tool_result", tool_use_id: "x", content: "log text ".repeat(5000) }])}\n`.repeat(222);
  for (let i = 0; i < 66; i++) fs.appendFileSync(path, output);
  fs.appendFileSync(path, `${line("q", "quince")}\n`);
  expect(fs.statSync(path).size).toBeGreaterThan(700e6);
  const hits = box.json(["search", "quince"], { env: { NODE_OPTIONS: "--max-old-space-size=64" } });
  expect(hits).toMatchObject([{ passages: [{ text: "quince" }] }]);
  expect(ownBytes(box)).not.toContain("iVBOR");
}, 120_000);

test("carryover's own output and secrets reach neither results, cache nor archive", () => {
  const box = sandbox();
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  const said = "The kiln runs at cone six";
  const { id } = addSession(box, [
    said,
    "Noted.",
    `deploy with ${token} and postgres://app:Tq7-made-up@db.example/shop`,
  ]);
  addSession(box, ["Hello", { injected: said }]);
  addSession(box, ["Hello", { search: "cone six", output: said }, { run: "carryover search cone six", output: said }]);
  box.run(["archive", "on"]);
  expect(ids(box.json(["search", "cone six"]))).toEqual([id]);
  expect(box.json(["search", "deploy"])[0].passages[0].text).toContain(
    "deploy with [masked] and postgres://app:[masked]@",
  );
  expect(ownBytes(box)).not.toMatch(/a1B2c3|Tq7/i);
});

test("a catch-up takes the given transcript first, and resumes where it stopped", async () => {
  const box = sandbox();
  const sessions = ["apricot", "damson", "medlar"].map((word) => addSession(box, [word]));
  const memory = await box.open();
  await memory.setArchive({ on: true });
  expect(await memory.catchUp({ budgetMs: 0, first: sessions[0].path })).toMatchObject({ done: false });
  expect(fs.readdirSync(box.path("home/.carryover/archive"))).toEqual([expect.stringContaining(sessions[0].id)]);
  for (let calls = 0; calls < 2; calls++) await memory.catchUp({ budgetMs: 0 });
  expect(await memory.archive()).toMatchObject({ sessions: 3 });
  expect(await memory.catchUp({ budgetMs: 60_000 })).toEqual({ done: true, problems: [] });
});

test("a removed worktree's session stays with its project, even without the cache", async () => {
  const box = sandbox();
  box.git(["commit", "-q", "--allow-empty", "-m", "Start"]);
  box.git(["worktree", "add", "-q", "../fix"]);
  const { id } = addSession(box, ["glaze"], { cwd: box.path("fix") });
  await (await box.open()).catchUp();
  box.git(["worktree", "remove", "../fix"]);
  expect(ids(box.json(["sessions"]))).toEqual([id]);
  dropCache(box);
  expect(ids(box.json(["sessions"]))).toEqual([id]);
});

test("erased sessions stay out, though their transcripts stay", async () => {
  const box = sandbox();
  const [gone, kept] = ["xylograph", "other"].map((word) =>
    addSession(box, [`kiln ${word}`], { host: "codex", title: word }),
  );
  box.run(["archive", "on"]);
  await eraseSessions(cachesOf(box), box.workspace(), [gone.id]);
  expect(ownBytes(box)).not.toContain("xylograph");
  dropCache(box);
  expect(ids(box.json(["search", "kiln", "--all-projects"]))).toEqual([kept.id]);
  expect(ownBytes(box)).not.toContain("xylograph");
});

test("projects are listed by their real paths, and their notes are searched together", () => {
  const box = sandbox({
    "memory/a.md": "glaze",
    "memory/MEMORY.md": "- [A](a.md)\n".repeat(100),
    "my app.v2/.keep": "",
  });
  const other = box.workspace({ cwd: "my app.v2" }).autoMemory.dir;
  box.write({ [`${other}/b.md`]: "glaze", "home/.claude/projects/-lost/memory/c.md": "glaze" });
  addSession(box, ["hello"], { cwd: box.path("gone") });
  const projects = new Map(box.json(["projects"]).map((project) => [project.root, project]));
  expect(projects.size).toBe(4);
  expect(projects.get(box.cwd)).toMatchObject({ notes: 1, indexFill: 0.5, exists: true });
  expect(projects.get(box.path("my app.v2"))).toMatchObject({ notes: 1, indexFill: null });
  expect(projects.get(box.path("gone"))).toMatchObject({ sessions: 1, exists: false });
  expect(box.json(["search", "glaze", "--all-projects"])).toHaveLength(3);
});

test("what a fork copied is found once, and in the fork when its origin has gone", () => {
  const box = sandbox();
  const [origin, fork] = [addSession(box, ["Fire the celadon"]), addSession(box, ["Now the tenmoku"])];
  fs.writeFileSync(fork.path, fs.readFileSync(origin.path, "utf8") + fs.readFileSync(fork.path, "utf8"));
  const found = (word) => box.json(["search", word]).map(({ sessionId, passages }) => [sessionId, passages.length]);
  expect(found("celadon")).toEqual([[origin.id, 1]]);
  fs.rmSync(origin.path);
  expect([found("celadon"), found("tenmoku")]).toEqual([[[fork.id, 1]], [[fork.id, 1]]]);
});
