import { runClient, scriptedApi, sendEvent } from "./client.mjs";

/** OpenAI's Responses API. A reply is `{ text }` or `{ tool, input, namespace? }`; `tokens` sets the usage that it reports. */
const RESPONSES_API = {
  isModelCall: ({ method, url }) => method === "POST" && url.endsWith("/responses"),
  other: (response) => response.writeHead(404).end(),
  answer(response, { text, tool, input, namespace, tokens = 1 }, { id }) {
    const item = tool
      ? {
          type: "function_call",
          id: `fc_${id}`,
          call_id: `call_${id}`,
          name: tool,
          namespace,
          arguments: JSON.stringify(input),
        }
      : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
    const usage = { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 };
    response.writeHead(200, { "content-type": "text/event-stream" });
    sendEvent(response, "response.created", { response: { id: `resp_${id}` } });
    sendEvent(response, "response.output_item.done", { output_index: 0, item });
    sendEvent(response, "response.completed", { response: { id: `resp_${id}`, usage } });
    response.end();
  },
};

/** One `codex exec` run. */
export async function runCodex({ cwd, env, prompt = "hello", args = [], replies = [] }) {
  const api = await scriptedApi(RESPONSES_API, replies);
  const provider = `model_providers.scripted={name="scripted",base_url="${api.url}/v1",wire_api="responses"}`;
  const settings = ['model="scripted"', 'model_provider="scripted"', provider].flatMap((setting) => ["-c", setting]);
  return runClient("codex", api, {
    cwd,
    env,
    args: ["exec", "--json", "--skip-git-repo-check", ...settings, ...args, prompt],
  });
}
