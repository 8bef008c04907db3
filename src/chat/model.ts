// One streamed request through Anthropic's SDK.
import { Anthropic } from "@anthropic-ai/sdk/client";
import type { AgentSession, Message } from "../index.ts";
import { CarryoverError, causeOf } from "../system/errors.ts";
import { settingOf } from "../workspace/settings.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { failureOf } from "./failure.ts";
import { logRequest } from "./request-log.ts";
import { post } from "./transport.ts";

const MAX_TOKENS = 16_000;
/** Claude Code's short names, as settings and agents give them. */
const ALIASES: Record<string, string> = {
  default: "claude-sonnet-5-6",
  sonnet: "claude-sonnet-5-6",
  opus: "claude-opus-5-6",
  opusplan: "claude-sonnet-5-6",
  haiku: "claude-haiku-5-5",
};
const CACHED = { cache_control: { type: "ephemeral" } } as const;

export interface Talk {
  workspace: Workspace;
  session: AgentSession;
  /** Rules that the user has added since the session read its instructions. */
  rules: string[];
  signal: AbortSignal;
  send?: typeof fetch;
  onText?(text: string): void;
  onCall?(name: string, input: unknown, failure?: string): void;
  onWarning(message: string): void;
}

export function modelOf({ workspace: { env, settings }, session }: Pick<Talk, "workspace" | "session">): string {
  const name = session.model || env.ANTHROPIC_MODEL || settingOf(settings, "model", "string")?.value || "default";
  const plain = name.replace(/\[1m\]$/, "");
  return ALIASES[plain] ?? plain;
}

/** Only the environment is heeded, since a repository's settings could send the key elsewhere. */
export function clientOf({ env }: Workspace, send = post): Anthropic {
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_AUTH_TOKEN: authToken, ANTHROPIC_BASE_URL: baseURL } = env;
  if (!apiKey && !authToken) {
    throw new CarryoverError("bad-input", "There is no API key.", {
      hint: "Set ANTHROPIC_API_KEY. For a local server at ANTHROPIC_BASE_URL, any value will do.",
    });
  }
  if (baseURL && !(/^https?:\/\//i.test(baseURL) && URL.canParse(baseURL))) {
    throw new CarryoverError("bad-input", "ANTHROPIC_BASE_URL is not a URL.", {
      hint: "Begin it with https:// or http://.",
    });
  }
  return new Anthropic({ fetch: send, baseURL: baseURL || undefined, ...(apiKey ? { apiKey } : { authToken }) });
}

function systemOf({ workspace, session, rules }: Talk): string {
  const lead = `You are an assistant in a terminal, working in ${workspace.cwd}. You have no shell. Today is ${new Date().toISOString().slice(0, 10)}.`;
  return [lead, session.system, ...rules.map((rule) => `The user has added this instruction: ${rule}`)]
    .filter(Boolean)
    .join("\n\n");
}

function withCacheMark(messages: Message[]): Message[] {
  const last = messages.at(-1);
  if (!last) return messages;
  return messages.with(-1, {
    ...last,
    content: last.content.map((block, i, all) => (i === all.length - 1 ? { ...block, ...CACHED } : block)),
  });
}

export async function ask(
  talk: Talk,
  messages: Message[],
  { mayCall }: { mayCall: boolean },
): Promise<Anthropic.Message> {
  const { workspace, session, signal } = talk;
  const [client, model, at] = [clientOf(workspace, talk.send), modelOf(talk), new Date().toISOString()];
  const { tools } = session;
  const stream = client.messages.stream(
    {
      model,
      max_tokens: MAX_TOKENS,
      system: [{ type: "text", text: systemOf(talk), ...CACHED }],
      messages: withCacheMark(messages),
      ...(tools.length > 0 && { tools, ...(!mayCall && { tool_choice: { type: "none" } }) }),
    },
    { signal },
  );
  let [usage, status]: [Partial<Anthropic.Usage>, number | string] = [{}, 200];
  stream.on("text", (text) => talk.onText?.(text));
  stream.on("streamEvent", (_, message) => {
    usage = message.usage ?? {};
  });
  try {
    return await stream.finalMessage();
  } catch (cause) {
    const failure = failureOf(cause, client.baseURL, signal, Boolean(stream.response));
    status = failure.status;
    throw failure.error;
  } finally {
    const [input, output] = [usage.input_tokens ?? 0, usage.output_tokens ?? 0];
    const [cacheRead, cacheWrite] = [usage.cache_read_input_tokens ?? 0, usage.cache_creation_input_tokens ?? 0];
    try {
      logRequest(workspace, { at, model, status, input, output, cacheRead, cacheWrite });
    } catch (error) {
      talk.onWarning(`The request was not logged. ${causeOf(error)}`);
    }
  }
}
