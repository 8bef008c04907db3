// One streamed request through Anthropic's SDK.

import { setTimeout as sleep } from "node:timers/promises";
import type { Anthropic } from "@anthropic-ai/sdk";
import type { AgentSession, Message } from "../index.ts";
import { causeOf } from "../system/errors.ts";
import { paragraphs } from "../terminal/layout.ts";
import { settingOf } from "../workspace/settings.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { clientOf } from "./client.ts";
import { failureOf, isPassingStreamError } from "./failure.ts";
import { logRequest } from "./request-log.ts";
import { noteThinking, withValidThinking } from "./thinking.ts";

const MAX_TOKENS = 16_000;
const FIRST_PAUSE_MS = 500;
/** Claude Code's short names, as settings and agents give them. `ANTHROPIC_DEFAULT_<NAME>_MODEL` overrides each. */
const MODELS = new Map([
  ["fable", "claude-fable-5-2"],
  ["opus", "claude-opus-5-6"],
  ["sonnet", "claude-sonnet-5-6"],
  ["haiku", "claude-haiku-5-5"],
]);
const SYNONYMS = new Map([
  ["default", "sonnet"],
  ["opusplan", "sonnet"],
  ["best", "fable"],
]);
const CACHED = { cache_control: { type: "ephemeral" } } as const;

export interface Talk {
  workspace: Workspace;
  session: AgentSession;
  /** Rules that the user has added since the session read its instructions. */
  rules: string[];
  signal: AbortSignal;
  /** When the turn began. The system text has its date, and so stays the same through a turn's calls. */
  began?: Date;
  onText?(text: string): void;
  onCall?(name: string, input: unknown, failure?: string): void;
  onWarning(message: string): void;
}

const withoutWindow = (model: string): string => model.replace(/\[1m\]$/i, "");

export function modelOf({ workspace: { env, settings }, session }: Pick<Talk, "workspace" | "session">): string {
  const name = session.model || env.ANTHROPIC_MODEL || settingOf(settings, "model", "string")?.value || "default";
  const plain = withoutWindow(name);
  const alias = SYNONYMS.get(plain.toLowerCase()) ?? plain.toLowerCase();
  const usual = MODELS.get(alias);
  return usual ? withoutWindow(env[`ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`] || usual) : plain;
}

function systemOf({ workspace, session, rules, began = new Date() }: Talk): string {
  const lead = `You are an assistant in a terminal, working in ${workspace.cwd}. You have no shell. Today is ${began.toISOString().slice(0, 10)}.`;
  return paragraphs(lead, session.system, ...rules.map((rule) => `The user has added this instruction: ${rule}`));
}

function withCacheMark(messages: Message[]): Message[] {
  const last = messages.at(-1);
  const block = last?.content.at(-1);
  if (!last || !block) return messages;
  return messages.with(-1, { ...last, content: last.content.with(-1, { ...block, ...CACHED }) });
}

export async function ask(talk: Talk, messages: Message[], { mayCall = true } = {}): Promise<Anthropic.Message> {
  const { workspace, session, signal } = talk;
  const [client, model, at] = [clientOf(workspace), modelOf(talk), new Date().toISOString()];
  const [{ tools }, system] = [session, systemOf(talk)];
  const request: Anthropic.MessageStreamParams = {
    model,
    max_tokens: MAX_TOKENS,
    system: [{ type: "text", text: system, ...CACHED }],
    messages: withCacheMark(withValidThinking(messages, system)),
    ...(tools.length > 0 && { tools, ...(!mayCall && { tool_choice: { type: "none" } }) }),
  };
  let [usage, status]: [Partial<Anthropic.Usage>, number | string] = [{}, 200];
  let [hasBegun, hasShownText] = [false, false];

  async function send(retries: number): Promise<Anthropic.Message> {
    const stream = client.messages.stream(request, { signal });
    stream.on("text", (text) => {
      hasShownText ||= text !== "";
      talk.onText?.(text);
    });
    stream.on("streamEvent", (_, message) => {
      usage = message.usage ?? {};
    });
    try {
      return await stream.finalMessage();
    } catch (error) {
      hasBegun = Boolean(stream.response);
      if (hasShownText || retries === client.maxRetries || !isPassingStreamError(error)) throw error;
      await sleep(FIRST_PAUSE_MS * 2 ** retries, undefined, { signal });
      return send(retries + 1);
    }
  }

  try {
    const reply = await send(0);
    noteThinking(reply, system);
    return reply;
  } catch (cause) {
    const failure = failureOf(cause, client.baseURL, signal, hasBegun);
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
