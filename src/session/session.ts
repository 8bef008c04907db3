// The public API of a session. Start reading here: each method calls a function in one of the subfolders.
import { randomUUID } from "node:crypto";
import path from "node:path";
import { addPrompt, touchFile } from "./context/add-context.ts";
import { describeContext } from "./context/breakdown.ts";
import { compact, type Summariser } from "./context/compact.ts";
import { appendRecords, messagesToSend, unansweredCalls } from "./log/log.ts";
import { type Block, type Call, type RecordedBlock, type ToolCall, toBlocks, toolCalls } from "./log/messages.ts";
import { listCheckpoints } from "./rewind/checkpoints.ts";
import type { Rewound } from "./rewind/rewind.ts";
import { recordToolChanges, watchFile } from "./rewind/snapshots.ts";
import { startFork, startSessionState, startSubagent } from "./start.ts";
import type { SessionState } from "./state.ts";
import { type Answer, addResult, availableTools, type RunOptions, runCall } from "./tools/run-call.ts";
import { type ToolDefinition, toDefinition } from "./tools/tool.ts";

/** A model's answer. A message from Anthropic's API can be passed as it is. */
export interface Reply {
  content: string | readonly { type: string }[];
  id?: string;
  model?: string;
  usage?: object;
  stop_reason?: string | null;
}

/** One conversation for your own agent. It provides what to send and records the replies, but calls no model. */
export class AgentSession {
  readonly #state: SessionState;

  constructor(state: SessionState) {
    this.#state = state;
  }

  get id(): string {
    return this.#state.log.sessionId;
  }

  /** The transcript file, which is created with the first message. It is null if no transcript is kept. */
  get path(): string | null {
    return this.#state.log.path;
  }

  /** The model that answered last, or else the one given in the options or in the agent's definition. */
  get model(): string | undefined {
    return this.#state.model;
  }

  get agent(): string | undefined {
    return this.#state.agent?.name;
  }

  /** The agent's prompt, the guidance on saving, the instructions and the index. Only compaction changes it. */
  get system(): string {
    return this.#state.startup.system;
  }

  get tools(): ToolDefinition[] {
    return availableTools(this.#state).map(toDefinition);
  }

  /**
   * Returns the conversation to send, including recalled notes and the instructions for touched files. With
   * `originals`, blocks that came from another SDK also carry that SDK's format.
   */
  messages({ originals = false } = {}) {
    return messagesToSend(this.#state.log, originals);
  }

  /** Adds the user's prompt and the notes that are relevant to it. `context` is the text of those notes. */
  prompt(prompt: string | RecordedBlock[]) {
    return addPrompt(this.#state, prompt);
  }

  /** Adds the model's answer, and returns the tool calls in it. */
  reply(reply: Reply | string): ToolCall[] {
    const answer: Reply = typeof reply === "string" ? { content: reply } : reply;
    const { id = `msg_${randomUUID()}`, model = this.model, stop_reason = null } = answer;
    const content = toBlocks(answer.content as string | Block[]);
    const usage = { input_tokens: 0, output_tokens: 0, ...answer.usage };
    const message = { id, type: "message", role: "assistant", model, content, stop_reason, usage };
    if (content.length > 0) appendRecords(this.#state.log, { type: "assistant", message });
    this.#state.model = model;
    recordToolChanges(this.#state);
    return toolCalls(content);
  }

  /** Runs a tool call unless a hook denies it, and adds its result. A failure is added as an error result. */
  run(call: Call, options?: RunOptions) {
    return runCall(this.#state, call, options);
  }

  /** The tool calls that have no result yet. */
  unanswered(): ToolCall[] {
    return unansweredCalls(this.#state.log);
  }

  /** Adds the result of a call that was answered elsewhere, such as by the user. No hook runs. */
  answer(call: Pick<Call, "id">, answer: Answer): void {
    addResult(this.#state.log, call.id, answer);
    recordToolChanges(this.#state);
  }

  /** Adds the rules and nested instruction files that apply to `file`. `context` is their text. */
  touch(file: string) {
    return touchFile(this.#state, file);
  }

  /** Call this before a tool of your own changes `file`, so that `rewind` can restore it. */
  async snapshot(file: string): Promise<void> {
    watchFile(this.#state, path.resolve(this.#state.startup.machine.cwd, file));
  }

  context() {
    return describeContext(this.#state);
  }

  /** Replaces the conversation with a summary, and reads the start-up files again. If that fails, nothing changes. */
  compact(summarise: Summariser, focus?: string): Promise<string> {
    return compact(this.#state, summarise, focus);
  }

  /** The prompts since the last summary, oldest first. */
  checkpoints() {
    return listCheckpoints(this.#state.log);
  }

  /** Goes back to just before a checkpoint's prompt. */
  async rewind(id: string, what: "files" | "conversation" | "both" = "both"): Promise<Rewound> {
    return (await import("./rewind/rewind.ts")).rewind(this.#state, id, what);
  }

  /** Starts a new session with the same options, model and agent. This one can still be resumed. */
  async clear(): Promise<AgentSession> {
    const { sources, options, model, isSubagent } = this.#state;
    if (isSubagent) return this.subagent(this.agent);
    const sameOptions = { ...options, continue: false, resume: undefined, model, agent: this.agent };
    return new AgentSession(await startSessionState(sources, sameOptions));
  }

  /** Starts a subagent with the instructions but no conversation. `name` adds that agent's prompt and memory. */
  async subagent(name?: string): Promise<AgentSession> {
    return new AgentSession(await startSubagent(this.#state, name));
  }

  /** Starts a subagent with a copy of this session's conversation and context. */
  async fork(): Promise<AgentSession> {
    return new AgentSession(await startFork(this.#state));
  }
}
