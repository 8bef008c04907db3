// Chooses the model, and sends one streamed request through Anthropic's SDK.
import { setTimeout as sleep } from "node:timers/promises";
import type { Anthropic } from "@anthropic-ai/sdk";
import type { AgentSession, Message } from "../index.ts";
import { errorMessage } from "../system/errors.ts";
import { paragraphs } from "../terminal/layout.ts";
import { findSetting } from "../workspace/settings.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { describeFailure, isTemporaryStreamError } from "./api-errors.ts";
import { createClient } from "./client.ts";
import { logRequest } from "./request-log.ts";
import { recordThinking, withValidThinking } from "./thinking.ts";

const MAX_TOKENS = 16_000;
const FIRST_PAUSE_MS = 500;
/** The model aliases of Claude Code's settings and agents. `ANTHROPIC_DEFAULT_<NAME>_MODEL` overrides each. */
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
const CACHE_CONTROL = { cache_control: { type: "ephemeral" } } as const;

export interface TurnContext {
  workspace: Workspace;
  session: AgentSession;
  /** Instructions that the user has added since the session read its instruction files. */
  rules: string[];
  signal: AbortSignal;
  /** The system prompt contains this date, so it stays the same for all requests of one turn. */
  startedAt?: Date;
  onText?(text: string): void;
  onCall?(name: string, input: unknown, failure?: string): void;
  onWarning(message: string): void;
}

const withoutContextSuffix = (model: string): string => model.replace(/\[1m\]$/i, "");

export function chooseModel({ workspace: { env, settings }, session }: TurnContext): string {
  const name = session.model || env.ANTHROPIC_MODEL || findSetting(settings, "model", "string")?.value || "default";
  const bareName = withoutContextSuffix(name);
  const alias = SYNONYMS.get(bareName.toLowerCase()) ?? bareName.toLowerCase();
  const defaultId = MODELS.get(alias);
  if (!defaultId) return bareName;
  return withoutContextSuffix(env[`ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`] || defaultId);
}

function systemPrompt({ workspace, session, rules, startedAt = new Date() }: TurnContext): string {
  const intro = `You are an assistant in a terminal, working in ${workspace.cwd}. You have no shell. Today is ${startedAt.toISOString().slice(0, 10)}.`;
  return paragraphs(intro, session.system, ...rules.map((rule) => `The user has added this instruction: ${rule}`));
}

function withCacheControl(messages: Message[]): Message[] {
  const last = messages.at(-1);
  const block = last?.content.at(-1);
  if (!last || !block) return messages;
  return messages.with(-1, { ...last, content: last.content.with(-1, { ...block, ...CACHE_CONTROL }) });
}

export async function sendRequest(turn: TurnContext, messages: Message[], { mayCall = true } = {}) {
  const { workspace, session, signal } = turn;
  const [client, model, at] = [createClient(workspace), chooseModel(turn), new Date().toISOString()];
  const { tools } = session;
  const system = systemPrompt(turn);
  const request: Anthropic.MessageStreamParams = {
    model,
    max_tokens: MAX_TOKENS,
    system: [{ type: "text", text: system, ...CACHE_CONTROL }],
    messages: withCacheControl(withValidThinking(messages, system)),
    ...(tools.length > 0 && { tools, ...(!mayCall && { tool_choice: { type: "none" } }) }),
  };
  let [usage, status]: [Partial<Anthropic.Usage>, number | string] = [{}, 200];
  let [streamStarted, hasShownText] = [false, false];

  async function send(retries: number): Promise<Anthropic.Message> {
    const stream = client.messages.stream(request, { signal });
    stream.on("text", (text) => {
      hasShownText ||= text !== "";
      turn.onText?.(text);
    });
    stream.on("streamEvent", (_, message) => {
      usage = message.usage ?? {};
    });
    try {
      return await stream.finalMessage();
    } catch (error) {
      streamStarted = Boolean(stream.response);
      if (hasShownText || retries === client.maxRetries || !isTemporaryStreamError(error)) throw error;
      await sleep(FIRST_PAUSE_MS * 2 ** retries, undefined, { signal });
      return send(retries + 1);
    }
  }

  try {
    const reply = await send(0);
    recordThinking(reply, system);
    return reply;
  } catch (cause) {
    const failure = describeFailure(cause, client.baseURL, signal, streamStarted);
    status = failure.status;
    throw failure.error;
  } finally {
    const [input, output] = [usage.input_tokens ?? 0, usage.output_tokens ?? 0];
    const [cacheRead, cacheWrite] = [usage.cache_read_input_tokens ?? 0, usage.cache_creation_input_tokens ?? 0];
    try {
      logRequest(workspace, { at, model, status, input, output, cacheRead, cacheWrite });
    } catch (error) {
      turn.onWarning(`The request was not logged. ${errorMessage(error)}`);
    }
  }
}
