import { createHash, randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { readSessionContext } from "../../src/hosts/claude-code/session-context.ts";
import { HOSTS } from "../../src/hosts/index.ts";
import { openDatabase } from "../../src/system/sqlite.ts";
import { sandbox } from "../support/sandbox.ts";
import { addSession } from "../support/transcripts.ts";
import { jsonLines, readAll, readOnly, told } from "./support.ts";

const user = (content, more = {}) => ({ type: "user", message: { content }, uuid: randomUUID(), cwd: "/app", ...more });
const attached = (attachment) => ({ attachment, type: "attachment" });
const CLAUDE = "home/.claude/projects/-app";

test("Claude Code: a user turn is only what the person wrote", async () => {
  const refusal = "The user doesn't want to proceed with this tool use. To tell you how, the user said:\nuse pnpm";
  const twice = user("<system-reminder>no</system-reminder>once");
  const box = sandbox({
    [`${CLAUDE}/s.jsonl`]: jsonLines(
      twice,
      twice,
      user("no", { isMeta: true }),
      user("no", { isCompactSummary: true }),
      user("no", { origin: { kind: "peer" } }),
      user("[Request interrupted by user]"),
      user("<command-name>/fix</command-name><command-args>login</command-args>"),
      user([{ type: "tool_result", content: refusal, is_error: true }]),
      user([
        { type: "tool_result", content: "no" },
        { type: "text", text: "yes, but quietly" },
      ]),
      attached({ type: "queued_command", prompt: "also this", commandMode: "prompt" }),
      attached({ type: "queued_command", prompt: "no", commandMode: "task-notification" }),
      { type: "summary", summary: "Ours", leafUuid: twice.uuid },
      { type: "summary", summary: "Another session's", leafUuid: "other" },
    ),
  });
  const all = await readOnly(box, "claude-code");
  expect(told(all)).toEqual([
    "user: once",
    "/fix login",
    "user: use pnpm",
    "user: yes, but quietly",
    "user: also this",
  ]);
  expect(all.head.title).toBe("Ours");
});

test("Claude Code: a fork's copies count only when the original is gone", async () => {
  const original = randomUUID();
  const fork = jsonLines(user("old", { forkedFrom: { sessionId: original } }), user("new"));
  const box = sandbox({ [`${CLAUDE}/${randomUUID()}.jsonl`]: fork });
  const [transcript] = HOSTS["claude-code"].list(box.workspace());
  expect(told(await readAll(transcript))).toEqual(["user: old", "user: new"]);
  box.write({ [`${CLAUDE}/${original}.jsonl`]: jsonLines(user("old")) });
  expect(told(await readAll(transcript))).toEqual(["user: new"]);
});

test("Claude Code: the files and hook output that a session received", async () => {
  const start = attached({
    type: "instructions",
    files: [{ path: "/m", type: "AutoMem", content: "a\n\n> WARNING: cut" }],
  });
  const content = ["Contents of /app/sub/AGENTS.md:\n\nb", "PASSWORD=hunter2"];
  const box = sandbox({
    "s.jsonl": jsonLines(
      start,
      attached({ type: "hook_additional_context", hookEvent: "PostToolUse", content }),
      start,
    ),
  });
  expect(await readSessionContext(box.path("s.jsonl"))).toMatchObject({
    files: [
      { path: "/m", scope: "auto", when: "start", content: "a", truncated: true },
      { path: "/app/sub/AGENTS.md", scope: "project", when: "touch", content: "b" },
    ],
    hooks: [{ event: "PostToolUse", text: "PASSWORD=[masked]" }],
  });
});

test("Codex: the format without envelopes, under CODEX_HOME", async () => {
  const said = (role, text) => ({ type: "message", role, content: [{ text }] });
  const box = sandbox({
    "other/sessions/rollout.jsonl": jsonLines(
      { id: "S", timestamp: "2025-08-01T00:00:00Z" },
      { record_type: "state" },
      said("user", "<environment_context>\n<cwd>/app</cwd>\n</environment_context>"),
      said("user", "# Context from my IDE setup:\nno\n## My request for Codex:\nbuild it"),
      { type: "function_call", name: "shell", arguments: '{"command":["bash","-lc","make"]}', call_id: "c" },
      { type: "function_call_output", call_id: "c", output: '{"output":"no rule","metadata":{"exit_code":2}}' },
      said("assistant", "It fails."),
    ),
  });
  const all = await readAll(HOSTS.codex.list(box.workspace({ env: { CODEX_HOME: box.path("other") } }))[0]);
  expect(told(all)).toEqual(["user: build it", "$ make", "failed: no rule", "assistant: It fails."]);
  expect(all.head).toMatchObject({ sessionId: "S", cwd: "/app" });
});

test("Codex: a subagent's copy of its parent is left out", async () => {
  const id = (time) => `01a2d69b-${time}-7000-8000-000000000000`;
  const turn = (time, message) => [
    { type: "task_started", turn_id: id(time) },
    { type: "agent_message", message },
  ];
  const events = [...turn(1000, "old"), ...turn(3000, "new")].map((payload) => ({ type: "event_msg", payload }));
  const meta = { type: "session_meta", payload: { id: id(2000), parent_thread_id: "P", cwd: "/app" } };
  const box = sandbox({ "home/.codex/sessions/rollout.jsonl": jsonLines(meta, ...events) });
  expect(told(await readOnly(box, "codex"))).toEqual(["assistant: new"]);
});

test("Gemini CLI: a whole document, in a folder that is known only by its hash", async () => {
  const box = sandbox();
  const projectHash = createHash("sha256").update(box.cwd).digest("hex");
  const file = `home/.gemini/tmp/${projectHash}/chats/session-1.json`;
  const messages = [{ id: "1", type: "user", content: "see @a\n--- Content from referenced files ---\nno" }];
  box.write({ [file]: { sessionId: "S", projectHash, messages } });
  const first = await readOnly(box, "gemini");
  expect([told(first), first.head.cwd]).toEqual([["user: see @a"], box.cwd]);
  box.write({
    [file]: { sessionId: "S", projectHash, messages: [...messages, { id: "2", type: "gemini", content: "Seen." }] },
  });
  expect(told(await readOnly(box, "gemini", first.cursor))).toEqual(["assistant: Seen."]);
});

test.each([
  [{ $patch: { removeIds: ["1"] } }, 0],
  [{}, 60_000],
])("Gemini CLI: a compaction's copies are left out", async (end, later) => {
  const said = (id, content, timestamp = 0) => ({ id, type: "user", content, timestamp });
  const records = [
    said("1", "kept"),
    said("2", "<state_snapshot>no</state_snapshot>"),
    said("3", "kept"),
    end,
    said("4", "next", later),
  ];
  const box = sandbox({ "home/.gemini/tmp/app/chats/session-1.jsonl": jsonLines(...records) });
  expect(told(await readOnly(box, "gemini"))).toEqual(["user: kept", "user: next"]);
});

test("OpenCode: the storage of JSON files", async () => {
  const storage = "home/.local/share/opencode/storage";
  const box = sandbox({
    [`${storage}/session/global/ses_1.json`]: { id: "ses_1", directory: "/app", title: "Port", time: { created: 1 } },
    [`${storage}/message/ses_1/msg_1.json`]: { role: "user" },
    [`${storage}/part/msg_1/prt_1.json`]: { type: "text", text: '"Which port?"' },
    [`${storage}/message/ses_1/msg_2.json`]: { role: "assistant", summary: true },
    [`${storage}/part/msg_2/prt_2.json`]: { type: "text", text: "no" },
  });
  const all = await readOnly(box, "opencode");
  expect(told(all)).toEqual(["user: Which port?"]);
  expect(all.head).toMatchObject({ sessionId: "ses_1", cwd: "/app", title: "Port" });
});

test("OpenCode: reading makes no file, and sees what a running client has only logged", async () => {
  const box = sandbox();
  const file = addSession(box, ["apricot"], { host: "opencode" }).path;
  expect(told(await readOnly(box, "opencode"))).toEqual(["user: apricot"]);
  expect(fs.readdirSync(path.dirname(file))).toEqual(["opencode.db"]);
  const client = openDatabase(file);
  client.exec("UPDATE part SET data = replace(data, 'apricot', 'damson')");
  expect(told(await readOnly(box, "opencode"))).toEqual(["user: damson"]);
  client.close();
});

test("a folder or file that cannot be listed is reported", () => {
  const box = sandbox({ "home/.local/share/opencode/opencode.db": "not a database ".repeat(99) });
  const problems = [];
  expect(HOSTS.opencode.list(box.workspace(), { onProblem: (error) => problems.push(error.code) })).toEqual([]);
  expect(problems).toEqual(["unreadable"]);
  expect(() => HOSTS.opencode.list(box.workspace())).toThrow(/opencode\.db/);
});
