// The face of a session: each method is one of this folder's functions, over one state.
import { randomUUID } from "node:crypto";
import path from "node:path";
import { breakdownOf } from "./breakdown.ts";
import { addPrompt, touch } from "./bring.ts";
import { type Answer, addResult, type RunOptions, runCall, toolsOf } from "./calls.ts";
import { checkpointsOf } from "./checkpoints.ts";
import { compact, type Summariser } from "./compact.ts";
import { append, messagesOf, recordedMessages } from "./log.ts";
import {
  type Block,
  blocksOf,
  type Call,
  callsIn,
  callsWithoutResult,
  type RecordedBlock,
  type ToolCall,
} from "./messages.ts";
import { type Rewound, rewind } from "./rewind.ts";
import { noteToolChanges, watchFile } from "./snapshots.ts";
import { start, startFork, startSubagent } from "./start.ts";
import type { State } from "./state.ts";
import { definitionOf, type ToolDefinition } from "./tool.ts";

/** A model's answer. A message from Anthropic's API is one as it is. */
export interface Reply {
  content: string | readonly { type: string }[];
  id?: string;
  model?: string;
  usage?: object;
  stop_reason?: string | null;
}

/** One conversation of an agent of your own. It gives what to send and records what came back, and calls no model. */
export class AgentSession {
  readonly #state: State;

  constructor(state: State) {
    this.#state = state;
  }

  get id(): string {
    return this.#state.log.sessionId;
  }

  /** The transcript, which is made with the first message. Null if none is kept. */
  get path(): string | null {
    return this.#state.log.path;
  }

  /** The model that answered last, or else the one that the options or the agent name. */
  get model(): string | undefined {
    return this.#state.model;
  }

  get agent(): string | undefined {
    return this.#state.agent?.name;
  }

  /** The agent's prompt, the guidance on saving, the instructions and the index. Only compaction changes it. */
  get system(): string {
    return this.#state.briefing.system;
  }

  get tools(): ToolDefinition[] {
    return toolsOf(this.#state).map(definitionOf);
  }

  /**
   * The conversation to send, with recalled notes and touched instructions in their places. With `originals`, blocks
   * that came from another SDK carry its form too.
   */
  messages({ originals = false } = {}) {
    return messagesOf(this.#state.log, originals);
  }

  /** Adds the user's prompt, and the notes that bear on it. `context` is their text. */
  prompt(prompt: string | RecordedBlock[]) {
    return addPrompt(this.#state, prompt);
  }

  /** Adds the model's answer, and returns the tool calls in it. */
  reply(reply: Reply | string): ToolCall[] {
    const given: Reply = typeof reply === "string" ? { content: reply } : reply;
    const { id = `msg_${randomUUID()}`, model = this.model, stop_reason = null } = given;
    const content = blocksOf(given.content as string | Block[]);
    const usage = { input_tokens: 0, output_tokens: 0, ...given.usage };
    const message = { id, type: "message", role: "assistant", model, content, stop_reason, usage };
    if (content.length > 0) append(this.#state.log, { type: "assistant", message });
    this.#state.model = model;
    noteToolChanges(this.#state);
    return callsIn(content);
  }

  /** Runs a tool call unless a hook denies it, and adds its result. A failure is a result too. */
  run(call: Call, options?: RunOptions) {
    return runCall(this.#state, call, options);
  }

  /** The tool calls that have no result yet. */
  unanswered(): ToolCall[] {
    return callsWithoutResult(recordedMessages(this.#state.log));
  }

  /** Adds the result of a call that was answered elsewhere, such as by the user. No hook runs. */
  answer(call: Pick<Call, "id">, answer: Answer): void {
    addResult(this.#state, call.id, answer);
    noteToolChanges(this.#state);
  }

  /** Adds the rules and nested files that reading or editing `file` brings in. `context` is their text. */
  touch(file: string) {
    return touch(this.#state, file);
  }

  /** Call this before a tool of your own changes `file`, so that `rewind` can put it back. */
  async snapshot(file: string): Promise<void> {
    watchFile(this.#state, path.resolve(this.#state.briefing.machine.cwd, file));
  }

  context() {
    return breakdownOf(this.#state);
  }

  /** Replaces the conversation with a summary, and reads the start-up files again. If that fails, nothing changes. */
  compact(summarise: Summariser, focus?: string): Promise<string> {
    return compact(this.#state, summarise, focus);
  }

  /** The prompts since the last summary, oldest first. */
  checkpoints() {
    return checkpointsOf(this.#state.log);
  }

  /** Goes back to just before a checkpoint's prompt. */
  rewind(id: string, what: "files" | "conversation" | "both" = "both"): Promise<Rewound> {
    return rewind(this.#state, id, what);
  }

  /** A new session with the same options, model and agent. This one can still be resumed. */
  async clear(): Promise<AgentSession> {
    const { sources, options, model, isSubagent } = this.#state;
    if (isSubagent) return this.subagent(this.agent);
    const sameOptions = { ...options, continue: false, resume: undefined, model, agent: this.agent };
    return new AgentSession(await start(sources, sameOptions));
  }

  /** A session with the instructions alone, and with the prompt and memory of the agent `name`. */
  async subagent(name?: string): Promise<AgentSession> {
    return new AgentSession(await startSubagent(this.#state, name));
  }

  /** A subagent that starts with all that this session has. */
  async fork(): Promise<AgentSession> {
    return new AgentSession(await startFork(this.#state));
  }
}
