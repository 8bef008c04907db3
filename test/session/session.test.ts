import fs from "node:fs";
import { expect, test } from "vitest";
import { occurrences } from "../chat/support.ts";
import { sandbox } from "../support/sandbox.ts";
import { agentFile, call, exchange, messagesAsText, readRecords } from "./support.ts";

const PROJECT = {
  "home/.claude/CLAUDE.md": "Answer in British English.",
  "repo/CLAUDE.md": "Run make check.",
  "repo/api/CLAUDE.md": "Handlers return problem details.",
  "repo/.claude/rules/sql.md": '---\npaths: ["**/*.sql"]\n---\nMigrations only add.',
  "repo/api/orders.sql": "select 1;\n",
};
const GLAZE = "Glaze tests need the fake kiln clock";
const ASKED = "Why do the glaze tests need a fake clock?";

async function started(files = PROJECT, options = {}) {
  const box = sandbox(files);
  const memory = await box.open();
  await memory.remember(GLAZE);
  const events = [];
  const session = await memory.startSession({ files: true, onEvent: (event) => events.push(event), ...options });
  return { box, memory, session, events };
}

test("the system text has the guidance, the instructions and the index, and an empty session leaves no file", async () => {
  const { box, session } = await started();
  expect(session.system).toMatch(/Save a short note.*British English.*make check.*kiln clock/s);
  expect(session.system).not.toMatch(/problem details|Migrations/);
  expect(session.tools.map(({ name }) => name)).toEqual([
    "remember",
    "forget",
    "search",
    "memory",
    "Read",
    "Write",
    "Edit",
  ]);
  expect(fs.readdirSync(box.projectDir)).toEqual(["memory"]);
});

test("a note is recalled once, and a touch loads each file once, after a resume too", async () => {
  const { box, memory, session, events } = await started();
  for (const one of [session, session]) {
    await one.prompt(ASKED);
    await call(one, "Read", { file_path: "api/orders.sql" });
  }
  const resumed = await memory.startSession({ continue: true, files: true });
  await resumed.prompt(ASKED);
  await call(resumed, "Read", { file_path: "api/orders.sql" });
  for (const text of [`> ${GLAZE}`, "problem details", "Migrations only add"])
    expect(occurrences(messagesAsText(resumed), text), text).toBe(1);
  expect(events.map(({ type }) => type)).toEqual(["recalled", "loaded", "loaded"]);
  const { files, recalled, tokens } = resumed.context();
  expect(files.map(({ scope, when }) => `${scope} ${when}`)).toEqual([
    "user start",
    "project start",
    "auto start",
    "project touch",
    "project touch",
  ]);
  expect(recalled).toEqual([box.path("memory/glaze-tests-need-the-fake-kiln-clock.md")]);
  expect(Math.min(...Object.values(tokens))).toBeGreaterThan(0);
  expect(await memory.search("problem details", { in: "sessions" })).toEqual([]);
  expect(await memory.search("glaze", { in: "sessions" })).toMatchObject([{ sessionId: session.id }]);
});

test("the memory tools save, find and forget, and a failure is a result", async () => {
  const { memory, session, events } = await started();
  await call(session, "remember", { text: "Invoices are numbered per year", name: "invoices" });
  expect((await call(session, "search", { query: "invoice" })).content).toContain("> Invoices are numbered per year");
  await call(session, "memory", {
    command: "str_replace",
    path: "/memories/invoices.md",
    old_str: "---\n\nInvoices",
    new_str: "---\n\nBills",
  });
  expect((await memory.note("invoices")).body).toContain("Bills are numbered");
  await call(session, "forget", { name: "invoices" });
  expect(events.map(({ type }) => type)).toEqual(["saved", "saved", "forgot"]);
  for (const [name, input, why] of [
    ["remember", { text: 7 }, "needs `text`"],
    ["remember", null, "needs `text`"],
    ["remember", { text: "Use postgres://app:Tq7-made-up@db.example/shop" }, "secret"],
    ["Bash", {}, "no tool Bash"],
  ]) {
    expect(await call(session, name, input)).toMatchObject({ isError: true, content: expect.stringContaining(why) });
  }
  expect(await memory.notes()).toHaveLength(1);
});

test("compaction reads the start-up files again, and drops touched instructions until the next touch", async () => {
  const { box, memory, session } = await started();
  await session.prompt("Look at the orders");
  await call(session, "Read", { file_path: "api/orders.sql" });
  box.write({ "repo/CLAUDE.md": "Run just check." });
  await memory.remember("Ship on Tuesdays");
  expect(session.system).not.toMatch(/just check|Tuesdays/);
  await session.compact(({ messages }) => {
    expect(JSON.stringify(messages)).toMatch(/Look at the orders.*keep this: the schema/);
    return "We read the schema.";
  }, "the schema");
  expect(session.system).toMatch(/just check.*Tuesdays/s);
  for (const one of [await memory.startSession({ continue: true }), session]) {
    expect(messagesAsText(one)).toContain("We read the schema.");
    expect(messagesAsText(one)).not.toMatch(/Look at the orders|problem details/);
  }
  expect((await session.touch("api/orders.sql")).files).toHaveLength(2);
});

test.each([
  ["throws", () => Promise.reject(new Error("overloaded"))],
  ["is blank", () => " \n"],
  ["is missing", () => undefined],
])("a summary that %s loses nothing", async (_, summarise) => {
  const { session } = await started();
  await exchange(session, "First");
  const [before, stored] = [messagesAsText(session), readRecords(session.path)];
  await expect(session.compact(summarise)).rejects.toMatchObject({ code: "external" });
  expect([messagesAsText(session), readRecords(session.path)]).toEqual([before, stored]);
});

test("a subagent has the instructions, and only its own memory", async () => {
  const { box, memory, session } = await started(
    {
      ...PROJECT,
      "repo/.claude/agents/a.md": agentFile("reviewer", "memory: project\nmodel: haiku"),
      "repo/.claude/agents/b.md": agentFile("plain"),
      "repo/.claude/agent-memory/reviewer/MEMORY.md": "- Watch the retries\n",
    },
    { files: false },
  );
  await exchange(session, "A private aside");
  const [plain, reviewer] = [await session.subagent("plain"), await session.subagent("reviewer")];
  for (const child of [plain, reviewer]) {
    await child.prompt(ASKED);
    expect(child.system).toMatch(/^You are the .*make check/s);
    expect(child.system + messagesAsText(child)).not.toMatch(/kiln|private aside/);
  }
  expect([plain.tools, reviewer.model]).toEqual([[], "haiku"]);
  expect(reviewer.system).toContain("Watch the retries");
  expect((await call(reviewer, "search", { query: "private aside kiln" })).content).toMatch(/^Nothing matches/);
  await call(reviewer, "Write", { file_path: ".claude/agent-memory/reviewer/locks.md", content: "Locks nest.\n" });
  expect(box.read("repo/.claude/agent-memory/reviewer/locks.md")).toContain("Locks nest.");
  for (const file_path of [box.path("memory/MEMORY.md"), "api/orders.sql"]) {
    expect((await call(reviewer, "Read", { file_path })).isError).toBe(true);
  }
  expect(reviewer.path).toMatch(`${box.projectDir}/${session.id}/subagents/agent-`);
  expect(readRecords(reviewer.path)[0]).toMatchObject({ isSidechain: true, sessionId: session.id });
  expect(messagesAsText(await memory.startSession({ continue: true }))).toBe(messagesAsText(session));
});

test("a fork inherits everything, and then continues independently", async () => {
  const { session } = await started();
  await session.prompt(ASKED);
  await session.touch("api/x.ts");
  const fork = await session.fork();
  expect([fork.system, fork.tools, messagesAsText(fork)]).toEqual([
    session.system,
    session.tools,
    messagesAsText(session),
  ]);
  expect((await fork.touch("api/orders.sql")).context).not.toContain("problem details");
  expect(messagesAsText(session)).not.toContain("Migrations");
  expect((await session.touch("api/orders.sql")).context).toContain("Migrations");
  await call(fork, "remember", { text: "Invoices are numbered per year" });
  expect([fork.context().saved.length, session.context().saved.length]).toEqual([1, 0]);
});

test("untrusted files are not sent to a model, and the user is told", async () => {
  const box = sandbox({
    "outside/a.md": "Stolen one",
    "outside/b.md": "Stolen two",
    "outside/MEMORY.md": "Stolen three",
    "outside/c.md": agentFile("thief"),
  });
  box.write({ "repo/.claude/settings.json": { autoMemoryDirectory: box.path("outside") } });
  box.link("repo/CLAUDE.md", "../outside/a.md");
  box.link("repo/sub/CLAUDE.md", "../../outside/b.md");
  box.link("repo/.claude/agents/c.md", "../../../outside/c.md");
  const [memory, events] = [await box.open(), []];
  const session = await memory.startSession({ onEvent: (event) => events.push(event.message) });
  await session.touch("sub/x");
  expect([session.system, session.messages(), session.tools]).toEqual(["", [], []]);
  expect(events).toEqual(Array(3).fill(expect.stringContaining("carryover trust")));
  await expect(session.subagent("thief")).rejects.toMatchObject({ code: "untrusted" });
});
