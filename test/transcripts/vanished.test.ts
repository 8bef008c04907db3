import fs from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../../scripts/scratch.mjs";
import { findShortenedPeriod } from "../../src/transcripts/host-cleanup.ts";
import { archivedText, dropCache, ownBytes } from "../search/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";

const ids = (found) => found.map(({ sessionId }) => sessionId);
const AGENT = { env: { CLAUDECODE: "1" } };
const forAgent = (box) => ids(box.json(["search", "celadon"], AGENT));
const claude = (cleanupPeriodDays) => ({ "home/.claude/settings.json": { cleanupPeriodDays } });
const gemini = (sessionRetention, dir = "home") => ({
  [`${dir}/.gemini/settings.json`]: `// Mine\n${JSON.stringify({ general: { sessionRetention } })}`,
});

function aged(box, days, options = {}, steps = ["The celadon cracked"]) {
  const at = new Date(Date.now() - days * 86_400_000);
  const session = addSession(box, steps, { at, ...options });
  fs.utimesSync(session.path, at, at);
  return session;
}

async function archived(days, options = {}, files = {}) {
  const box = sandbox(files);
  const session = aged(box, days, options);
  const memory = await box.open();
  await memory.setArchive({ on: true });
  await memory.catchUp();
  return { box, session, memory };
}

test.each([
  ["claude-code", 10, claude(7), false],
  ["claude-code", 5, claude(7), true],
  ["gemini", 31, {}, false],
  ["gemini", 10, {}, true],
  ["gemini", 10, gemini({ enabled: true, maxAge: "1w" }), false],
  ["gemini", 2, gemini({ maxAge: "24h" }, "repo"), false],
  ["gemini", 2, gemini({ maxCount: 1 }), false],
  ["gemini", 2, gemini({ maxCount: 5 }), true],
  ["codex", 400, {}, true],
])(
  "a transcript of %s that is deleted after %i days, once %j is set, is hidden: %s",
  async (host, days, files, hidden) => {
    const { box, session, memory } = await archived(days, { host });
    box.write(files);
    fs.rmSync(session.path);
    expect(ids(await memory.vanishedSessions())).toEqual(hidden ? [session.id] : []);
    // The decision survives both a deleted cache and a changed setting.
    dropCache(box);
    box.write({ ...claude(hidden ? 1 : 365), ...gemini({ maxAge: hidden ? "1d" : "365d" }) });
    expect(forAgent(box)).toEqual(hidden ? [] : [session.id]);
    expect(ids(await memory.search("celadon"))).toEqual([session.id]);
  },
);

test("Gemini CLI with its clean-up off deletes nothing by itself", async () => {
  const { box, session } = await archived(90, { host: "gemini" }, gemini({ enabled: false }));
  fs.rmSync(session.path);
  expect(forAgent(box)).toEqual([]);
});

test("an early deletion that is noticed late is still early", async () => {
  const { box, session } = await archived(40);
  fs.rmSync(session.path);
  const then = new Date(Date.now() - 38 * 86_400_000);
  fs.utimesSync(path.dirname(session.path), then, then);
  expect(forAgent(box)).toEqual([]);
});

test("MCP, hooks and learn do not get a vanished session until the user keeps it", async () => {
  const { box, memory, session } = await archived(1);
  const rule = ["Always use pnpm instead of npm in this project."];
  const others = [aged(box, 1, {}, rule), aged(box, 2, {}, rule)];
  expect(await memory.learn()).toHaveLength(1);
  for (const one of [session, ...others]) fs.rmSync(one.path);
  expect(await memory.learn()).toEqual([]);
  const agents = await Promise.all([{ actor: "mcp (client)" }, { actor: "codex" }].map((options) => box.open(options)));
  for (const agent of agents) {
    expect([await agent.search("celadon"), await agent.sessions(), await agent.prompts()]).toEqual([[], [], []]);
    await expect(agent.session(session.id)).rejects.toMatchObject({ code: "not-found" });
  }
  const marked = await box.open(AGENT);
  await expect(marked.keepSession(session.id)).rejects.toMatchObject({ code: "forbidden" });
  await expect(marked.eraseSession(session.id)).rejects.toMatchObject({ code: "forbidden" });
  await memory.keepSession(session.id);
  expect(ids(await agents[0].search("celadon"))).toEqual([session.id]);
  dropCache(box);
  expect([forAgent(box), (await memory.vanishedSessions()).length]).toEqual([[session.id], 2]);
  await expect(memory.eraseSession(session.id)).rejects.toMatchObject({ code: "not-found" });
});

test("a running MCP server stops giving a session once its transcript is deleted", async () => {
  const { box, session } = await archived(1);
  const client = new Client({ name: "test", version: "1" });
  const { cwd, env } = box;
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd, env }));
  onTestFinished(() => client.close());
  const call = async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text;
  const answers = async () => [await call("search", { query: "celadon" }), await call("read", { session: session.id })];
  for (const answer of await answers()) expect(answer).toContain("cracked");
  fs.rmSync(session.path);
  for (const answer of await answers()) expect(answer).not.toContain("cracked");
});

test("a session is hidden and erased with its subagents", async () => {
  const { box, session, memory } = await archived(1);
  aged(box, 1, { parent: session.id });
  await memory.catchUp();
  fs.rmSync(session.path);
  expect(forAgent(box)).toEqual([]);
  await memory.eraseSession(session.id);
  expect(await memory.search("celadon")).toEqual([]);
  expect(ownBytes(box)).not.toContain("celadon");
});

test("erasing a subagent's vanished transcript leaves the session", async () => {
  const { box, session, memory } = await archived(1);
  const helper = aged(box, 1, { parent: session.id }, ["xylograph"]);
  await memory.catchUp();
  fs.rmSync(helper.path);
  expect([forAgent(box), box.json(["search", "xylograph"], AGENT)]).toEqual([[session.id], []]);
  await memory.eraseSession(session.id);
  expect(forAgent(box)).toEqual([session.id]);
  expect(ownBytes(box)).not.toContain("xylograph");
});

test("a transcript that comes back is no longer hidden, and no turn is doubled", async () => {
  const { box, session, memory } = await archived(1);
  fs.renameSync(box.path("home/.claude/projects"), box.path("aside"));
  expect(forAgent(box)).toEqual([]);
  fs.renameSync(box.path("aside"), box.path("home/.claude/projects"));
  expect([forAgent(box), await memory.vanishedSessions()]).toEqual([[session.id], []]);
  expect(archivedText(box).match(/celadon/g)).toHaveLength(1);
});

test.each([
  [claude(7), 7],
  [gemini({ maxAge: "2w" }), 14],
  [claude(30), undefined],
  [{ "repo/.claude/settings.json": { cleanupPeriodDays: 1 } }, undefined],
])("with %j the user's own short period is %s days", async (files, days) => {
  expect((await findShortenedPeriod(sandbox(files).workspace()))?.days).toBe(days);
});
