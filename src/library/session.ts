import type { AgentSession } from "../session/session.ts";
import type { Notes, SessionOptions, Sources } from "../session/state.ts";
import { CarryoverError } from "../system/errors.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import { notebookOf } from "./notebooks.ts";
import { recallApi } from "./recall.ts";
import { createRuntime, type Runtime } from "./runtime.ts";

export type { Breakdown } from "../session/breakdown.ts";
export type { Answer, CallResult, RunOptions } from "../session/calls.ts";
export type { Checkpoint } from "../session/checkpoints.ts";
export type { Summariser } from "../session/compact.ts";
export type { Block, Message, RecordedBlock, ToolCall } from "../session/messages.ts";
export type { Rewound } from "../session/rewind.ts";
export type { AgentSession, Reply } from "../session/session.ts";
export type { Approval, SessionEvent, SessionOptions as AgentSessionOptions } from "../session/state.ts";
export type { ToolDefinition } from "../session/tool.ts";

async function notesOf(runtime: Runtime, agent = runtime.options.agent): Promise<Notes> {
  const { options } = runtime;
  const own =
    agent === options.agent
      ? runtime
      : await runtime.keep(`agent ${agent}`, () => createRuntime({ ...options, agent }));
  const { recall, search } = recallApi(own);
  // The transcripts on this disk are not an agent's own memory, nor that of whoever a store is kept for.
  const within = agent !== undefined || options.store ? "notes" : undefined;
  return {
    notebook: await notebookOf(own),
    recall,
    search: (query) => search(query, { in: within, limit: 5, forAgent: true }),
  };
}

export const sessionApi = (runtime: Runtime) => ({
  /** A conversation with the whole memory life cycle, for an agent of your own on any provider. */
  async startSession(options: SessionOptions = {}): Promise<AgentSession> {
    const [{ AgentSession }, { start }] = await Promise.all([
      import("../session/session.ts"),
      import("../session/start.ts"),
    ]);
    const { store, agent: opened } = runtime.options;
    if (store?.offDisk && options.transcript) {
      throw new CarryoverError("bad-input", "A session on a store keeps no transcript.", {
        hint: "Leave out `transcript`, and save `session.messages()` yourself.",
      });
    }
    const sources: Sources = {
      workspace: runtime.workspace,
      machine: store?.offDisk && (() => openWorkspace(runtime.options)),
      notes: (agent) => notesOf(runtime, agent),
      call: runtime.call,
    };
    // In a store, an agent's name only picks its notes, and needs no definition.
    const { agent = store?.offDisk ? undefined : opened, transcript = !store } = options;
    return new AgentSession(await start(sources, { ...options, agent, transcript }));
  },
});
