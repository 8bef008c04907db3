import fs from "node:fs";
import path from "node:path";
import { runClient, scriptedApi } from "./client.mjs";

const json = (response, body) =>
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));

/** The Gemini API. A reply is `{ text }` or `{ tool, input }`; `tokens` sets the usage that it reports. */
const GEMINI_API = {
  isModelCall: ({ url }) => /generateContent/i.test(url),
  other: (response) => json(response, { totalTokens: 1 }),
  answer(response, { text, tool, input, tokens = 1 }, { url }) {
    const part = tool ? { functionCall: { name: tool, args: input } } : { text };
    const body = {
      candidates: [{ index: 0, content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 1, totalTokenCount: tokens + 1 },
    };
    if (!url.includes("streamGenerateContent")) return json(response, body);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(body)}\n\n`);
  },
};

function signIn(home) {
  const file = path.join(home, ".gemini", "settings.json");
  const settings = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {};
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const added = { security: { auth: { selectedType: "gemini-api-key" } }, privacy: { usageStatisticsEnabled: false } };
  fs.writeFileSync(file, JSON.stringify({ ...settings, ...added }, null, 2));
}

/** One `gemini -p` run. A fixed model stops its router from spending a reply on choosing one. */
export async function runGemini({ cwd, env, prompt = "hello", args = [], replies = [] }) {
  signIn(env.HOME);
  const api = await scriptedApi(GEMINI_API, replies);
  return runClient("gemini", api, {
    cwd,
    args: ["-p", prompt, "-m", "gemini-2.5-pro", "--output-format", "stream-json", ...args],
    env: {
      ...env,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GOOGLE_GEMINI_BASE_URL: api.url,
      GEMINI_API_KEY: "placeholder",
      GEMINI_CLI_NO_RELAUNCH: "true",
    },
  });
}
