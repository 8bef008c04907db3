import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../../scripts/scratch.mjs";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

async function connect(box, { cwd = box.cwd, roots } = {}) {
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: roots ? { roots: { listChanged: true } } : {} },
  );
  if (roots)
    client.setRequestHandler("roots/list", () => ({ roots: roots.map((dir) => ({ uri: pathToFileURL(dir).href })) }));
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd, env: box.env }));
  onTestFinished(() => client.close());
  async function call(name, input, _meta) {
    const { content, isError } = await client.callTool({ name, arguments: input, _meta });
    return `${isError ? "ERROR " : ""}${content[0].text}`;
  }
  return { client, call };
}

test("it has four short, annotated tools, and instructions that still work when truncated", async () => {
  const { client } = await connect(sandbox());
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint ?? false])).toEqual([
    ["search", true],
    ["read", true],
    ["remember", false],
    ["forget", false],
  ]);
  expect(JSON.stringify(tools).length).toBeLessThan(2400);
  expect(tools[0].description).toContain("synonyms and likely identifiers");
  expect(client.getInstructions().split("\n")[0]).toMatch(/^(?=.{100,250}$).*search.*remember.*\.$/);
});

test("a note is saved, updated, found, read and forgotten, and each change can be undone", async () => {
  const box = sandbox();
  const { call } = await connect(box);
  expect(await call("remember", { text: "Fire at cone six", name: "firing" })).toContain("Saved 1 memory");
  await call("remember", { text: "Fire at cone ten", name: "firing" });
  expect(await call("search", { query: "cone" })).toMatch(/out of date.*Note "firing".*today.*> .*cone ten/s);
  expect(await call("read", { name: "firing" })).toContain("> Fire at cone ten");
  const [, change] = /carryover undo (\w+)/.exec(await call("forget", { name: "firing" }));
  expect(await call("search", { query: "cone" })).toContain("Nothing matches");
  box.run(["undo", change]);
  expect(await call("search", { query: "cone" })).toContain("cone ten");
});

test("it gives the brief of the latest session, and lists the sessions, in this project only", async () => {
  const box = sandbox({ "other/x": "" });
  addSession(box, ["Add a firing schedule", "I will."], { id: "earlier", at: Date.now() - 60_000 });
  addSession(box, ["Continue"], { id: "asking", host: "codex" });
  addSession(box, ["Their secret plan"], { id: "theirs", cwd: box.path("other") });
  const { call } = await connect(box);
  const asking = { sessionId: "asking" };
  const brief = await call("read", { session: "latest" }, asking);
  expect(brief).toMatch(/Brief of session earlier.*- Add a firing schedule/s);
  expect(await call("read", { session: "earlier" })).toBe(brief);
  expect(await call("read", { session: "latest", turn: /turn "(.+?)"/.exec(brief)[1] }, asking)).toContain("> I will.");
  expect(await call("read", { session: "theirs" })).toMatch(/^ERROR There is no session/);
  const list = await call("search", {}, asking);
  expect(list).toMatch(/Session asking \(codex;.*this session\).*Session earlier .*> Add a firing schedule/s);
  expect(list).not.toContain("theirs");
});

test("it reads part of a session of this project, and none of another project", async () => {
  const box = sandbox({ "other/x": "" });
  const turns = Array.from({ length: 60 }, (_, n) => `${n === 30 ? "medlar " : ""}step ${n} ${"word ".repeat(200)}`);
  addSession(box, turns, { id: "mine" });
  addSession(box, turns, { id: "theirs", cwd: box.path("other") });
  const { call } = await connect(box);
  const hits = await call("search", { query: "medlar" });
  expect(hits).not.toContain("theirs");
  const stretch = await call("read", { session: "mine", turn: /turn (\S+):\n> .*medlar/.exec(hits)[1] });
  expect(stretch).toMatch(/step 28 .*medlar.*continues at turn/s);
  expect(stretch).not.toMatch(/step (27|59) /);
  expect(await call("read", { session: "theirs" })).toMatch(/^ERROR/);
});

test("no name leads out of the memory folder, and no secret comes in or goes out", async () => {
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  const box = sandbox({ "home/private.md": "private", "memory/key.md": `Deploy with ${token}` });
  box.link("memory/link.md", box.path("home/private.md"));
  const { call } = await connect(box);
  for (const name of ["../../../../private", box.path("home/private.md"), "link"]) {
    for (const tool of ["read", "remember", "forget"]) expect(await call(tool, { name, text: "x" })).toMatch(/^ERROR/);
  }
  expect(box.read("home/private.md")).toBe("private");
  expect(await call("search", { query: "private" })).toContain("Nothing matches");
  expect(await call("remember", { text: token })).toMatch(/^ERROR.*secret/);
  expect(await call("read", { name: "key" })).not.toContain("a1B2");
});

test("the client's roots choose the project, and may change; switching memory off takes effect at once", async () => {
  const box = sandbox({ "other/x": "" });
  const roots = [box.cwd];
  const { client, call } = await connect(box, { cwd: box.home, roots });
  await call("remember", { text: "First" });
  roots[0] = box.path("other");
  await client.sendRootsListChanged();
  await call("remember", { text: "Second" });
  expect(["repo", "other"].map((cwd) => box.json(["notes"], { cwd })[0].description)).toEqual(["First", "Second"]);
  box.run(["off"]);
  expect(await call("remember", { text: "Third" })).toMatch(/^ERROR Auto memory is off/);
});

test("the prompts ask for the scope, and include the audit and the proposed instructions", async () => {
  const box = sandbox({
    "repo/package.json": { scripts: { test: "vitest" } },
    "memory/MEMORY.md": "- [a](a.md)",
    "memory/a.md": "Glazes dry overnight",
  });
  const { client } = await connect(box);
  const text = async (name, input = {}) =>
    (await client.getPrompt({ name, arguments: input })).messages[0].content.text;
  expect(await text("remember", { text: "Use tabs" })).toMatch(/Use tabs.*which scope/s);
  expect(await text("init")).toContain("npm test");
  expect(await text("audit")).toMatch(/KEEP a .*Glazes dry overnight.*git history/s);
});

test("search quotes a line of an instruction file, with its place", async () => {
  const { call } = await connect(sandbox({ "repo/CLAUDE.md": "# Kiln\nFire at cone six." }));
  for (const where of [undefined, "instructions"])
    expect(await call("search", { query: "cone", in: where })).toContain("CLAUDE.md, line 2:\n> Fire at cone six.");
});
