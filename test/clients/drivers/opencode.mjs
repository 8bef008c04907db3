import { runClient, scriptedApi } from "./client.mjs";

/** OpenAI's Chat Completions API. A reply is `{ text }` or `{ tool, input }`; `tokens` sets the usage that it reports. */
const COMPLETIONS_API = {
  isModelCall: ({ url }) => url.endsWith("/chat/completions"),
  other: (response) => response.writeHead(404).end(),
  answer(response, { text, tool, input, tokens = 1 }, { id }) {
    const send = (data) =>
      response.write(
        `data: ${JSON.stringify({ id, object: "chat.completion.chunk", model: "scripted", ...data })}\n\n`,
      );
    const call = {
      index: 0,
      id: `call_${id}`,
      type: "function",
      function: { name: tool, arguments: JSON.stringify(input) },
    };
    response.writeHead(200, { "content-type": "text/event-stream" });
    send({
      choices: [{ index: 0, delta: { role: "assistant", ...(tool ? { tool_calls: [call] } : { content: text }) } }],
    });
    send({
      choices: [{ index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" }],
      usage: { prompt_tokens: tokens, completion_tokens: 1 },
    });
    response.end("data: [DONE]\n\n");
  },
};

/** One `opencode run`. A fixed title stops it from spending a reply on naming the session. */
export async function runOpenCode({ cwd, env, prompt = "hello", args = [], replies = [] }) {
  const api = await scriptedApi(COMPLETIONS_API, replies);
  const models = { scripted: { limit: { context: 200_000, output: 8_000 } } };
  const provider = {
    scripted: {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${api.url}/v1`, apiKey: "placeholder" },
      models,
    },
  };
  const config = JSON.stringify({ provider, model: "scripted/scripted", autoupdate: false });
  return runClient("opencode", api, {
    cwd,
    args: ["run", "--format", "json", "--title", "scripted", ...args, prompt],
    env: { ...env, OPENCODE_CONFIG_CONTENT: config, OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "true" },
  });
}
