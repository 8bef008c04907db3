import { spawn } from "node:child_process";
import path from "node:path";
import { createAnthropic } from "@ai-sdk/anthropic";
import Anthropic from "@anthropic-ai/sdk";
import { betaTool } from "@anthropic-ai/sdk/helpers/beta/json-schema";
import { generateText, jsonSchema, stepCountIs, streamText, wrapLanguageModel } from "ai";
import { describe, expect, test } from "vitest";
import { withMemory } from "../../src/adapters/ai-sdk.ts";
import { runnerParams } from "../../src/adapters/anthropic.ts";
import { finished, occurrences, startScriptedModel } from "../chat/support.ts";
import { hook, messagesAsText } from "../session/support.ts";
import { sandbox } from "../support/sandbox.ts";

const ASKED = "Why do the glaze tests need a fake clock?";
const GLAZE = "Glaze tests need the fake kiln clock";
const CREATE = {
  tool: "memory",
  input: { command: "create", path: "/memories/queue.md", file_text: "Use the blue queue" },
};

/** All that the last request puts before the model. The tool runner sends only what is new in its thread. */
const lastSeen = (requests) =>
  JSON.stringify(requests.slice(requests.findLastIndex(({ thread }) => thread?.type !== "continue")));

test.each(["session", "anthropic-runner", "anthropic-memory-tool", "ai-sdk"])("examples/%s.mjs runs", async (name) => {
  const box = sandbox({ "repo/CLAUDE.md": "Run make check." });
  const memory = await box.open();
  await memory.remember(GLAZE);
  const api = await startScriptedModel([
    { tool: "memory", input: { command: "view", path: "/etc" } },
    CREATE,
    { text: "Saved." },
  ]);
  const env = { ...box.env, ...api.env, ANTHROPIC_BASE_URL: api.url + (name === "ai-sdk" ? "/v1" : "") };
  const file = path.join(import.meta.dirname, `../../examples/${name}.mjs`);
  const { status, stdout, stderr } = await finished(spawn(process.execPath, [file, ASKED], { cwd: box.cwd, env }));
  expect([status, stdout], stderr).toEqual([0, expect.stringMatching(/Saved.\n$/)]);
  const last = lastSeen(api.requests);
  expect(last).toMatch(/"is_error":true.*File created/);
  expect((await memory.history())[0].files[0].path).toBe(box.path("memory/queue.md"));
  if (name === "anthropic-memory-tool") return;
  expect([occurrences(last, "make check"), occurrences(last, `> ${GLAZE}`)]).toEqual([1, 1]);
  expect(messagesAsText(await memory.startSession({ continue: true }))).toMatch(/fake clock\?.*File created.*Saved\./);
});

const SCHEMA = { type: "object", properties: { file_path: { type: "string" } } };
const lint = ({ file_path }) => `${file_path} is clean`;

function aiSdk(session, url) {
  const own = { inputSchema: jsonSchema(SCHEMA), execute: lint };
  const { tools, middleware } = withMemory(session, { lint: own, deploy: own });
  const model = wrapLanguageModel({
    model: createAnthropic({ baseURL: `${url}/v1`, apiKey: "placeholder" })("m"),
    middleware,
  });
  return { model, tools, stopWhen: stepCountIs(9), maxOutputTokens: 99 };
}

const runner = (stream) => async (session, url, prompt) => {
  await session.prompt(prompt);
  const own = ["lint", "deploy"].map((name) => betaTool({ name, description: name, inputSchema: SCHEMA, run: lint }));
  const client = new Anthropic({ baseURL: url, apiKey: "placeholder" });
  for await (const step of client.beta.messages.toolRunner({
    model: "m",
    max_tokens: 99,
    stream,
    ...runnerParams(session, own),
  })) {
    session.reply(stream ? await step.finalMessage() : step);
  }
};

describe.each([
  ["the tool runner", runner(false)],
  ["the streaming tool runner", runner(true)],
  ["generateText", (session, url, prompt) => generateText({ ...aiSdk(session, url), prompt })],
  ["streamText", (session, url, prompt) => streamText({ ...aiSdk(session, url), prompt }).text],
])("%s", (_, converse) => {
  test("puts the caller's tools through hooks and touches, survives a retry, and resumes", async () => {
    const box = sandbox({
      "repo/api/CLAUDE.md": "Problem details",
      "home/.claude/settings.json": { hooks: { PreToolUse: hook("echo frozen >&2; exit 2", {}, "deploy") } },
    });
    const memory = await box.open();
    const calls = ["lint", "deploy"].map((tool) => ({ tool, input: { file_path: `api/${tool}.ts` } }));
    const { url, requests } = await startScriptedModel([{ status: 500, text: "oops" }, ...calls, { text: "Checked." }]);
    await converse(await memory.startSession(), url, "apricot");
    await converse(await memory.startSession({ continue: true }), url, "damson");
    const [live, resumed] = [lastSeen(requests.slice(0, -1)), lastSeen(requests)];
    for (const sent of [live, resumed]) {
      expect(sent.match(/apricot|\w+.ts is clean|Problem details|frozen|no result/g)).toEqual([
        "apricot",
        "lint.ts is clean",
        "Problem details",
        "frozen",
      ]);
    }
    expect(resumed).toMatch(/Checked\..*damson/);
  });
});

test("a conversation that the AI SDK caller supplies is sent as it is, with its recalled notes", async () => {
  const memory = await sandbox().open();
  await memory.remember(GLAZE);
  const { url, requests } = await startScriptedModel();
  const settings = { ...aiSdk(await memory.startSession(), url), system: "Be brief." };
  const messages = [{ role: "user", content: ASKED }];
  const { response } = await generateText({ ...settings, messages });
  await generateText({
    ...settings,
    messages: [...messages, ...response.messages, { role: "user", content: "Thanks" }],
  });
  expect(JSON.stringify(requests[1].messages).match(/Why do|> Glaze|"ok"|Thanks/g)).toEqual([
    "Why do",
    "> Glaze",
    '"ok"',
    "Thanks",
  ]);
  expect(JSON.stringify(requests[1].system)).toMatch(/Be brief.*Save a short note/);
});
