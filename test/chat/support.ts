import { once } from "node:events";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { MESSAGES_API } from "../clients/drivers/claude-code.mjs";
import { scriptedApi } from "../clients/drivers/client.mjs";

const json = (response, status, body, headers) =>
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

/**
 * Extends the scripted API with answers that are not streamed, and with failures: `{ status }` gives an HTTP error,
 * `stops` breaks the stream after its text, and `events` rewrites the events of the stream.
 */
function answer(response, given, request) {
  const reply = typeof given === "function" ? given(request.body, response.req.headers) : given;
  const { id, body } = request;
  if (reply.status) {
    const error = { type: "error", error: { type: "api_error", message: reply.text } };
    return json(response, reply.status, error, reply.wait ? { "retry-after": reply.wait } : { "retry-after-ms": "1" });
  }
  if (!body.stream) {
    const block = reply.tool
      ? { type: "tool_use", id: `toolu_${id}`, name: reply.tool, input: reply.input }
      : { type: "text", text: reply.text };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model, content: [block] };
    return json(response, 200, {
      ...message,
      stop_reason: reply.tool ? "tool_use" : "end_turn",
      usage: { input_tokens: 1, output_tokens: 1 },
    });
  }
  if (reply.events) {
    const events = [];
    MESSAGES_API.answer({ writeHead() {}, write: (event) => events.push(event), end() {} }, reply, request);
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(reply.events(events).join(""));
  }
  if (!reply.stops) return MESSAGES_API.answer(response, reply, request);
  const events = [];
  MESSAGES_API.answer(
    { writeHead: (...head) => response.writeHead(...head), write: (event) => events.push(event), end() {} },
    reply,
    request,
  );
  response.write(events.slice(0, 3).join(""), () =>
    ({ cut: () => response.destroy(), ended: () => response.end() })[reply.stops]?.(),
  );
}

/** A scripted model on loopback, and the environment that points at it. Its PATH has no `claude`. */
export async function startScriptedModel(replies = []) {
  const api = await scriptedApi({ ...MESSAGES_API, answer }, replies);
  onTestFinished(api.close);
  return { ...api, env: { ANTHROPIC_BASE_URL: api.url, ANTHROPIC_API_KEY: "placeholder", PATH: "/nonexistent" } };
}

export async function finished(child, input = "") {
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

/** Runs a command against `replies`. `sent` has each request as text. */
export async function runWithReplies(box, replies, args, { input, env, cwd } = {}) {
  const { requests, env: pointed } = await startScriptedModel(replies);
  const run = await finished(box.start(args, { cwd, env: { ...pointed, ...env } }), input);
  return { ...run, requests, sent: requests.map((request) => JSON.stringify(request)) };
}

export const chat = (box, args, replies = [], options = {}) => runWithReplies(box, replies, ["chat", ...args], options);

export const occurrences = (whole, part) => whole.split(part).length - 1;

/** The text of each file in the project and in Claude Code's folder of projects. */
export const readTree = (box) =>
  [box.cwd, box.path("home/.claude/projects")]
    .flatMap((dir) =>
      fs.existsSync(dir) ? fs.readdirSync(dir, { recursive: true }).map((name) => `${dir}/${name}`) : [],
    )
    .map((file) => [file, fs.statSync(file).isFile() && box.read(file)]);

/** A model that apologises twice unless it has been told not to. */
export const obedient = (body) => ({
  text: JSON.stringify(body).includes("Never apologise") ? "Fixed 🎉" : "Sorry, so sorry.",
});

export const TRIAL = [
  "try",
  "Never apologise",
  "--task",
  "The build broke",
  "--count",
  "[Ss]orry",
  "--count",
  "\\p{Emoji_Presentation}",
];
