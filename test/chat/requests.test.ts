import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { chat } from "./support.ts";

const event = (type, data) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;

test.each(["max_tokens", "model_context_window_exceeded", "refusal", "schema_enforcement_failed"])(
  "a call in an answer that stopped with %s does not run",
  async (reason) => {
    const box = sandbox({ "repo/a.txt": "whole" });
    const events = (all) => all.map((text) => text.replace('"stop_reason":"tool_use"', `"stop_reason":"${reason}"`));
    const { stderr, requests } = await chat(
      box,
      ["-py", "Go"],
      [{ tool: "Write", input: { file_path: "a.txt", content: "ha" }, events }],
    );
    expect([box.read("repo/a.txt"), requests.length]).toEqual(["whole", 1]);
    expect(stderr).toMatch(/cut off|declined|stopped early/);
  },
);

const failing = (type, after) => ({
  text: "Half",
  events: (all) => [...all.slice(0, after), event("error", { error: { type, message: "Overloaded" } })],
});

test.each([
  ["at the start is retried", [failing("overloaded_error", 0), failing("api_error", 2)], 3, "ok\n"],
  ["is retried only twice", Array(3).fill(failing("overloaded_error", 1)), 3, ""],
  ["after some text is not retried", [failing("overloaded_error", 3)], 1, "Half\n"],
  ["that would come again is not retried", [failing("invalid_request_error", 0)], 1, ""],
])("an error in a stream %s", async (_, replies, sent, output) => {
  const { requests, stdout, status } = await chat(sandbox(), ["-p", "Hi"], replies);
  expect([requests.length, stdout, status]).toEqual([sent, output, output === "ok\n" ? 0 : 2]);
});

test.each([
  ["default", { ANTHROPIC_DEFAULT_SONNET_MODEL: "mine" }, "mine"],
  ["opus[1m]", { ANTHROPIC_DEFAULT_OPUS_MODEL: "mine[1m]" }, "mine"],
  ["haiku", { ANTHROPIC_DEFAULT_HAIKU_MODEL: "mine" }, "mine"],
  ["best", { ANTHROPIC_DEFAULT_FABLE_MODEL: "mine" }, "mine"],
  ["fable", { ANTHROPIC_DEFAULT_SONNET_MODEL: "mine" }, "claude-fable-5-2"],
  ["constructor", {}, "constructor"],
])("--model %s with %o asks for %s", async (name, env, model) => {
  expect((await chat(sandbox(), ["-p", "Hi", "--model", name], [], { env })).requests[0].model).toBe(model);
});

test("a token is sent beside a key", async () => {
  const echo = (_, headers) => ({ text: JSON.stringify(headers) });
  const { stdout } = await chat(sandbox(), ["-p", "Hi"], [echo], { env: { ANTHROPIC_AUTH_TOKEN: "token" } });
  expect(JSON.parse(stdout)).toMatchObject({ authorization: "Bearer token", "x-api-key": "placeholder" });
});

test("a thinking block is sent back only with the system text that it was signed for", async () => {
  const thinking = (signature) => ({
    text: "ok",
    events: ([start, ...rest]) => [
      start,
      event("content_block_start", { index: 0, content_block: { type: "thinking", thinking: "hm", signature } }),
      event("content_block_stop", { index: 0 }),
      ...rest.map((text) => text.replace('"index":0', '"index":1')),
    ],
  });
  const input = "one\ntwo\n# Be brief\nuser\nthree\nfour\n";
  const { sent } = await chat(sandbox(), [], ["sig-1", "sig-2", "sig-3"].map(thinking), { input });
  expect(sent.map((request) => request.match(/sig-\d/g))).toEqual([null, ["sig-1"], null, ["sig-3"]]);
});
