import type { FileChange } from "../changes/plan.ts";
import type { WriteQueue } from "../changes/write-queue.ts";
import type { Instructions } from "../instructions/instructions.ts";
import type { LoadedFile } from "../instructions/types.ts";
import type { NoteFolder } from "../notes/folder.ts";
import type { RecalledNote } from "../search/recall.ts";
import type { Hit } from "../search/types.ts";
import { isInside } from "../system/paths.ts";
import type { AgentDefinition } from "../workspace/subagents.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Hook } from "./guards/hook-settings.ts";
import type { SessionLog } from "./log/log.ts";

export type SessionEvent =
  | { type: "saved"; paths: string[]; scope?: "global" }
  | { type: "forgot"; paths: string[] }
  | { type: "recalled"; notes: RecalledNote[] }
  | { type: "loaded"; file: LoadedFile }
  | { type: "warning"; message: string };

/** A call that needs approval: it makes a `change` to a project file, or a hook or permission rule gives a `reason`. */
export interface Approval {
  tool: string;
  input: unknown;
  change?: FileChange;
  reason?: string;
}

export interface SessionOptions {
  /** Continue the session that was last active in this folder. */
  continue?: boolean;
  /** Resume the session whose id is this, or begins with it. */
  resume?: string;
  /** Run as this agent: with its prompt, and with its own memory if it has one. */
  agent?: string;
  /** The model's name, which is only recorded. The session never calls a model. */
  model?: string;
  /** With false, no transcript or snapshot is written to disk. That is the default for a memory with a `store`. */
  transcript?: boolean;
  /** Give the model Read, Write and Edit in the project. */
  files?: boolean;
  /** Give the model only the tools that change nothing. */
  readOnly?: boolean;
  /** Without this function, every call that needs approval is refused. */
  approve?(request: Approval): boolean | Promise<boolean>;
  onEvent?(event: SessionEvent): void;
}

export interface SessionNotes {
  folder: NoteFolder;
  /** The global notes, if this memory has that scope. Their folder need not exist. */
  globalFolder?: NoteFolder | undefined;
  recall(prompt: string): Promise<RecalledNote[]>;
  search(query: string): Promise<Hit[]>;
}

/** The parts of the library that a session depends on. */
export interface SessionSources {
  workspace(): Workspace;
  /** With a custom store, `workspace` hides this machine's home and settings. This returns the real ones. */
  machine?(): Workspace;
  /** Runs `work`, and throws if the store was down during it. */
  call<T>(work: () => Promise<T>): Promise<T>;
  /** Opens the project's notes, or an agent's own. Throws `memory-off` or `untrusted` if they may not be used. */
  notes(agent?: string): Promise<SessionNotes>;
}

export interface StartupContext {
  workspace: Workspace;
  /** This machine's real paths and settings, even with a custom store. Hooks and file access checks always use it. */
  machine: Workspace;
  instructions: Instructions;
  notes: SessionNotes | undefined;
  /** The start-up files and the index. */
  files: LoadedFile[];
  system: string;
  hooks: Hook[];
}

export interface Agent extends AgentDefinition {
  /** Whether the definition's `tools` and `disallowedTools` let the agent use this file tool in the project. */
  mayUse(tool: string): boolean;
}

/** The whole state of a session. The rest of this folder consists of functions that read and change it. */
export interface SessionState {
  sources: SessionSources;
  options: SessionOptions;
  agent: Agent | undefined;
  isSubagent: boolean;
  model: string | undefined;
  log: SessionLog;
  /** The log of the top-level session, which also stores the snapshots of its subagents. */
  rootLog: SessionLog;
  startup: StartupContext;
  savedNotes: Set<string>;
  /** Runs the built-in tools and rewinds one at a time, including those of subagents. */
  toolQueue: WriteQueue;
}

export const warn = ({ options }: Pick<SessionState, "options">, message: string): void =>
  options.onEvent?.({ type: "warning", message });

export function reportSavedNote(state: SessionState, file: string): void {
  state.savedNotes.add(file);
  const globalDir = state.startup.notes?.globalFolder?.dir;
  state.options.onEvent?.({
    type: "saved",
    paths: [file],
    ...(globalDir && isInside(globalDir, file) && { scope: "global" }),
  });
}
