import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { slug } from "../../scripts/scratch.mjs";
import { normalizeMessages } from "../../src/session/log/messages.ts";
import { sandbox } from "../support/sandbox.ts";
import { agentFile, exchange, messagesAsText } from "./support.ts";

const ID = "11111111-2222-4333-8444-555555555555";

/** Resumes a transcript of `[uuid, parent, record]` rows, or raw lines. */
async function resumed(rows, options = {}) {
  const box = sandbox();
  const line = (row) =>
    typeof row === "string"
      ? row
      : JSON.stringify({ uuid: row[0], parentUuid: row[1], cwd: box.cwd, sessionId: ID, ...row[2] });
  box.write({ [`${box.projectDir}/${ID}.jsonl`]: `\uFEFF${rows.map(line).join("\r\n")}` });
  const memory = await box.open();
  return { memory, session: await memory.startSession({ resume: ID, ...options }) };
}

const user = (content, more) => ({ type: "user", message: { role: "user", content }, ...more });
const assistant = (id, block, model = "m") => ({ type: "assistant", message: { id, model, content: [block] } });
const text = (words) => ({ type: "text", text: words });
const use = (id) => ({ type: "tool_use", id, name: "Read", input: {} });
const result = (id) => ({ type: "tool_result", tool_use_id: id, content: `read ${id}` });

test("a new session has no conversation; continue takes the latest, and clear leaves the old one resumable", async () => {
  const memory = await sandbox().open();
  await expect(memory.startSession({ continue: true })).rejects.toMatchObject({ code: "not-found" });
  const first = await memory.startSession();
  await exchange(first, "apricot");
  fs.utimesSync(first.path, 1000, 1000);
  const second = await first.clear();
  expect(second.messages()).toEqual([]);
  await exchange(second, "damson");
  expect(messagesAsText(await memory.startSession({ continue: true }))).toBe(messagesAsText(second));
  expect(messagesAsText(await memory.startSession({ resume: first.id.slice(0, 8) }))).toBe(messagesAsText(first));
  for (const resume of ["", "nothing", "../x"])
    await expect(memory.startSession({ resume })).rejects.toMatchObject({ code: "not-found" });
});

test("resume keeps the model and the agent, and not the launch flags", async () => {
  const box = sandbox({ "repo/CLAUDE.md": "Run make check.", "repo/.claude/agents/a.md": agentFile("reviewer") });
  const first = await (await box.open({ bare: true })).startSession({ agent: "reviewer", model: "small" });
  expect(first.system).toBe("You are the reviewer.");
  await exchange(first, "apricot");
  const memory = await box.open();
  expect(await memory.startSession({ continue: true })).toMatchObject({
    model: "small",
    agent: "reviewer",
    system: expect.stringContaining("make check"),
  });
  fs.rmSync(box.path("repo/.claude/agents/a.md"));
  expect((await memory.startSession({ continue: true, model: "large" })).model).toBe("large");
});

test("a project that shares its folder of transcripts never resumes the other's session", async () => {
  const box = sandbox({ "倉庫/a": "", "経理/a": "" });
  const session = await (await box.open({ cwd: "倉庫" })).startSession();
  await exchange(session, "apricot");
  expect(session.path).toContain(slug(box.path("経理")));
  const other = await box.open({ cwd: "経理" });
  for (const options of [{ continue: true }, { resume: session.id }])
    await expect(other.startSession(options)).rejects.toMatchObject({ code: "not-found" });
});

test("parallel calls come back whole, without rewound branches, side chains, thinking or errors", async () => {
  const { session } = await resumed([
    ["u", null, user("Read both")],
    ["x", "u", assistant("m0", text("rewound"))],
    ["t", "u", assistant("m1", { type: "thinking", thinking: "hm", signature: "s" })],
    ["a", "t", assistant("m1", use("A"))],
    ["b", "a", assistant("m1", use("B"))],
    ["rb", "b", user([result("B")])],
    ["ra", "a", user([result("A")])],
    ["q", "ra", { type: "attachment", attachment: { type: "queued_command", prompt: "And hurry" } }],
    ["e", "q", assistant("m2", text("API Error"), "<synthetic>")],
    ["s", null, user("a subagent's", { isSidechain: true })],
  ]);
  expect(session.model).toBe("m");
  expect(session.messages().map(({ content }) => content)).toEqual([
    [text("Read both")],
    [use("A"), use("B")],
    [result("A"), result("B"), text("And hurry")],
  ]);
});

test("incomplete lines are skipped, and the next record starts a line of its own", async () => {
  const { memory, session } = await resumed([
    ["u", null, user("apricot")],
    '{"uuid":"lost","type":"assistant","message":{"con',
    "null",
    "\0".repeat(64),
    '{"type":"new-kind","uuid":"n","message":7}',
    ["v", "lost", user("damson")],
    ["a", "v", assistant("m1", use("A"))],
    '{"type":"user","mess',
  ]);
  await exchange(session, "sloe");
  expect(messagesAsText(await memory.startSession({ resume: ID }))).toMatch(
    /apricot.*damson.*"tool_use_id":"A".*may not have run.*sloe/,
  );
});

test("past the limit the oldest messages are left out, and the user is told", async () => {
  const events = [];
  const rows = Array.from({ length: 20 }, (_, i) => [
    `r${i}`,
    i ? `r${i - 1}` : null,
    i % 2 ? assistant(`m${i}`, text(`answer ${i}`)) : user(`ask ${i} ${"x".repeat(2_000_000)}`),
  ]);
  const { session } = await resumed(rows, { onEvent: (event) => events.push(event.message) });
  const messages = session.messages();
  expect(events).toEqual([expect.stringContaining("first 3 messages")]);
  expect([messages[0].role, messages.at(-1).content]).toEqual(["user", [text("answer 19")]]);
  expect(messages.at(-2).content[0].text).toHaveLength(2_000_007);
});

test("whatever was recorded, roles alternate and each call has one result", () => {
  const id = fc.constantFrom("A", "B", "C");
  const words = fc.constantFrom("", " ", "hi").map(text);
  const message = fc.oneof(
    fc.record({ role: fc.constant("user"), content: fc.array(fc.oneof(words, id.map(result)), { maxLength: 3 }) }),
    fc.record({ role: fc.constant("assistant"), content: fc.array(fc.oneof(words, id.map(use)), { maxLength: 3 }) }),
  );
  const holds = (messages) => {
    const turns = normalizeMessages(messages);
    for (const [i, { role, content }] of turns.entries()) {
      expect([role === turns[i + 1]?.role, content.length === 0]).toEqual([false, false]);
      const calls = content.flatMap((block) => block.id ?? []);
      if (role === "assistant")
        expect(turns[i + 1]?.content.flatMap((block) => block.tool_use_id ?? []) ?? []).toEqual(calls);
    }
  };
  fc.assert(fc.property(fc.array(message, { maxLength: 8 }), holds), { seed: 7, numRuns: 500 });
});
