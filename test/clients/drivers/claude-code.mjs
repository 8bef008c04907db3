import { runClient, scriptedApi, sendEvent } from "./client.mjs";

/** Anthropic's Messages API, streaming. A reply is `{ text }` or `{ tool, input }`. */
export const MESSAGES_API = {
  isModelCall: ({ url }) => url.startsWith("/v1/messages") && !url.includes("count_tokens"),
  other: (response) => response.writeHead(200, { "content-type": "application/json" }).end('{"input_tokens":1}'),
  answer(response, reply, { id, body }) {
    const send = (type, data) => sendEvent(response, type, data);
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model, content: [], usage };
    const block = reply.tool
      ? { type: "tool_use", id: `toolu_${id}`, name: reply.tool, input: {} }
      : { type: "text", text: "" };
    const delta = reply.tool
      ? { type: "input_json_delta", partial_json: JSON.stringify(reply.input) }
      : { type: "text_delta", text: reply.text };
    response.writeHead(200, { "content-type": "text/event-stream" });
    send("message_start", { message });
    send("content_block_start", { index: 0, content_block: block });
    send("content_block_delta", { index: 0, delta });
    send("content_block_stop", { index: 0 });
    send("message_delta", { delta: { stop_reason: reply.tool ? "tool_use" : "end_turn" }, usage });
    send("message_stop", {});
    response.end();
  },
};

/** One `claude -p` run. */
export async function runClaudeCode({ cwd, env, prompt = "hello", args = [], replies = [] }) {
  const api = await scriptedApi(MESSAGES_API, replies);
  return runClient("claude", api, {
    cwd,
    args: ["-p", prompt, "--output-format", "stream-json", "--verbose", ...args],
    env: {
      ...env,
      ANTHROPIC_BASE_URL: api.url,
      ANTHROPIC_API_KEY: "placeholder",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  });
}
