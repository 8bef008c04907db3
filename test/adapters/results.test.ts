// The model must get the same tool result again on the next prompt and after a resume.
import { createAnthropic } from "@ai-sdk/anthropic";
import Anthropic from "@anthropic-ai/sdk";
import { betaTool } from "@anthropic-ai/sdk/helpers/beta/json-schema";
import { ToolError } from "@anthropic-ai/sdk/lib/tools/ToolError";
import { generateText, jsonSchema, stepCountIs, streamText, wrapLanguageModel } from "ai";
import { describe, expect, test } from "vitest";
import { withMemory } from "../../src/adapters/ai-sdk.ts";
import { runnerParams } from "../../src/adapters/anthropic.ts";
import { startScriptedModel } from "../chat/support.ts";
import { sandbox } from "../support/sandbox.ts";

const SCHEMA = { type: "object", properties: { file_path: { type: "string" } } };
const PROBE = { tool: "probe", input: { file_path: "api/a.ts" } };
const DATA = Buffer.from("not really a picture").toString("base64");
const IMAGE = { type: "image", source: { type: "base64", media_type: "image/png", data: DATA } };
const text = (words) => ({ type: "text", text: words });
const throwing = (error) => () => Promise.reject(error);

const resultIn = ({ messages }) => {
  const { content, is_error } = messages.flatMap((message) => message.content).find((block) => block.tool_use_id);
  return { content, is_error };
};

/** Runs `converse` three times: with the call, in the same session, and in a resumed one. Gives the result as sent. */
async function resultsOver(converse, files = {}) {
  const box = sandbox(files);
  const memory = await box.open();
  const { url, requests } = await startScriptedModel([PROBE]);
  const session = await memory.startSession();
  await converse(session, url, "apricot");
  await converse(session, url, "damson");
  await converse(await memory.startSession({ continue: true }), url, "sloe");
  return { results: requests.slice(1).map(resultIn), transcript: box.read(session.path) };
}

/** What the SDK sends for the call when there is no session. */
async function resultWithout(converse) {
  const { url, requests } = await startScriptedModel([PROBE]);
  await converse(undefined, url, "apricot");
  return resultIn(requests[1]);
}

function aiSettings(session, url, probe) {
  const own = { probe: { inputSchema: jsonSchema(SCHEMA), ...probe } };
  const { tools, middleware } = session ? withMemory(session, own) : { tools: own, middleware: [] };
  const model = createAnthropic({ baseURL: `${url}/v1`, apiKey: "placeholder" })("m");
  return { model: wrapLanguageModel({ model, middleware }), tools, stopWhen: stepCountIs(9), maxOutputTokens: 99 };
}

describe.each([
  ["generateText", generateText],
  ["streamText", (settings) => streamText(settings).text],
])("%s", (_, generate) => {
  const giving = (output) => ({ execute: () => ({ hidden: "hunter" }), toModelOutput: () => output });
  test.each([
    ["a hidden field", giving({ type: "text", value: "shown" })],
    ["JSON", { execute: () => ({ rows: [1, null] }) }],
    ["nothing", { execute() {} }],
    [
      "an image",
      giving({ type: "content", value: [text("A"), { type: "image-data", data: DATA, mediaType: "image/png" }] }),
    ],
    ["a PDF", giving({ type: "content", value: [{ type: "media", data: DATA, mediaType: "application/pdf" }] })],
    ["an error of its own", giving({ type: "error-json", value: { code: 7 } })],
    ["a thrown error", { execute: throwing(new Error("ENOENT: no such file, open 'a.ts'")) }],
    ["a thrown object", { execute: throwing({ code: 7 }) }],
  ])("%s", async (_, probe) => {
    const converse = (session, url, prompt) => generate({ ...aiSettings(session, url, probe), prompt });
    const { results, transcript } = await resultsOver(converse);
    expect(results).toEqual(Array(3).fill(await resultWithout(converse)));
    expect(transcript).not.toContain("hunter");
  });
});

test.each([
  ["has no execute", {}, () => ({ type: "tool-result", output: { type: "text", value: "yes" } }), "yes"],
  ["is not approved", { needsApproval: true, execute: () => "ran" }, undefined, "not now"],
])("the result of a tool that %s is kept", async (_, probe, answer, expected) => {
  const { results } = await resultsOver(async (session, url, prompt) => {
    const settings = aiSettings(session, url, probe);
    const { toolCalls, content, response } = await generateText({ ...settings, prompt });
    if (toolCalls.length === 0) return;
    const { toolCallId, toolName } = toolCalls[0];
    const part = answer
      ? { ...answer(), toolCallId, toolName }
      : { type: "tool-approval-response", approvalId: content.at(-1).approvalId, approved: false, reason: expected };
    const messages = [{ role: "user", content: prompt }, ...response.messages, { role: "tool", content: [part] }];
    await generateText({ ...settings, messages });
  });
  expect(results).toEqual(Array(3).fill(results[0]));
  expect(results[0].content).toBe(expected);
});

test("files that were attached to a prompt are sent again after a resume", async () => {
  const memory = await sandbox().open();
  const { url, requests } = await startScriptedModel();
  const content = [
    { type: "image", image: Buffer.from(DATA, "base64"), mediaType: "image/png" },
    { type: "file", data: DATA, mediaType: "text/plain", filename: "a.txt" },
  ];
  await generateText({ ...aiSettings(await memory.startSession(), url, {}), messages: [{ role: "user", content }] });
  await generateText({ ...aiSettings(await memory.startSession({ continue: true }), url, {}), prompt: "And now?" });
  expect(requests[1].messages[0]).toEqual(requests[0].messages[0]);
  expect(requests[1].messages[0].content).toMatchObject([IMAGE, { type: "document" }]);
});

describe("the tool runner", () => {
  const running = (run) => async (session, url, prompt) => {
    await session?.prompt(prompt);
    const tools = [betaTool({ name: "probe", description: "Probes", inputSchema: SCHEMA, run })];
    const params = session ? runnerParams(session, tools) : { tools, messages: [{ role: "user", content: prompt }] };
    const client = new Anthropic({ baseURL: url, apiKey: "placeholder" });
    for await (const step of client.beta.messages.toolRunner({ model: "m", max_tokens: 99, ...params }))
      session?.reply(step);
  };

  test.each([
    ["an image", () => [text("A"), IMAGE]],
    ["a search result", () => [{ type: "search_result", source: "docs", title: "A", content: [text("B")] }]],
    ["a ToolError", throwing(new ToolError([text("Look"), IMAGE]))],
    ["a thrown error", throwing(new Error("ENOENT: no such file, open 'a.ts'"))],
  ])("%s", async (_, run) => {
    expect((await resultsOver(running(run))).results).toEqual(Array(3).fill(await resultWithout(running(run))));
  });

  test("instructions that a call loaded stay where the model first saw them", async () => {
    const { results } = await resultsOver(
      running(() => [IMAGE]),
      { "repo/api/CLAUDE.md": "Problem details" },
    );
    expect(results).toEqual(Array(3).fill({ content: [IMAGE, text(expect.stringContaining("Problem details"))] }));
  });
});

test("a result that is recorded before its call, or after later ones, is still sent", async () => {
  const memory = await sandbox().open();
  const session = await memory.startSession();
  const use = (id) => ({ type: "tool_use", id, name: "probe", input: {} });
  const run = (id) => session.run(use(id), { execute: () => `result ${id}` });
  await session.prompt("Go");
  await run("early");
  session.reply({ content: [use("early"), use("slow")] });
  session.reply({ content: [use("fast")] });
  await run("fast");
  session.reply({ content: [use("last")] });
  await Promise.all([run("last"), run("slow")]);
  for (const each of [session, await memory.startSession({ continue: true })]) {
    const sent = JSON.stringify(each.messages()).match(/result (early|slow|fast|last)|no result/g);
    expect(sent).toEqual(["early", "slow", "fast", "last"].map((id) => `result ${id}`));
  }
});
