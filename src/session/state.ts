import type { FileChange } from "../changes/plan.ts";
import type { Turns } from "../changes/turns.ts";
import type { Instructions } from "../instructions/instructions.ts";
import type { LoadedFile } from "../instructions/types.ts";
import type { NoteFolder } from "../notes/folder.ts";
import type { RecalledNote } from "../search/prompt.ts";
import type { Hit } from "../search/search.ts";
import type { AgentDefinition } from "../workspace/agents.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Hook } from "./hook-settings.ts";
import type { Log } from "./log.ts";

export type SessionEvent =
  | { type: "saved" | "forgot"; paths: string[] }
  | { type: "recalled"; notes: RecalledNote[] }
  | { type: "loaded"; file: LoadedFile }
  | { type: "warning"; message: string };

/** A call that waits for a yes: a change to a project file, or one that a hook or a rule asks about for a `reason`. */
export interface Approval {
  tool: string;
  input: unknown;
  change?: FileChange;
  reason?: string;
}

export interface SessionOptions {
  /** Go on with the session that was last active in this folder. */
  continue?: boolean;
  /** Go on with the session whose id is this, or begins with it. */
  resume?: string;
  /** Run as this agent: with its prompt, and with its own memory if it has one. */
  agent?: string;
  /** Only recorded. The session never calls a model. */
  model?: string;
  /** With false, no transcript and no snapshot is written to disk. That is the default where the memory has a `store`. */
  transcript?: boolean;
  /** Give the model Read, Write and Edit in the project. */
  files?: boolean;
  /** Give the model only the tools that change nothing. */
  readOnly?: boolean;
  /** Without this, whatever needs approval is refused. */
  approve?(request: Approval): boolean | Promise<boolean>;
  onEvent?(event: SessionEvent): void;
}

export interface Notes {
  notebook: NoteFolder;
  recall(prompt: string): Promise<RecalledNote[]>;
  search(query: string): Promise<Hit[]>;
}

/** What a session draws on. */
export interface Sources {
  workspace(): Workspace;
  /** Where the notes are in a store, `workspace` hides this machine. This gives the machine as it is. */
  machine?(): Workspace;
  /** Runs `work`, and throws if the store was down during it. */
  call<T>(work: () => Promise<T>): Promise<T>;
  /** The project's notes, or an agent's own. Throws `memory-off` or `untrusted` where they may not be used. */
  notes(agent?: string): Promise<Notes>;
}

export interface Briefing {
  workspace: Workspace;
  /** The source of every guard: the hooks, and the places that the file tools must not reach. */
  machine: Workspace;
  instructions: Instructions;
  notes: Notes | undefined;
  /** The start-up files and the index. */
  files: LoadedFile[];
  system: string;
  hooks: Hook[];
}

export interface Agent extends AgentDefinition {
  /** Whether it may use this file tool in the project. */
  mayUse(tool: string): boolean;
}

/** All that a session is. The other files in this folder are functions over it. */
export interface State {
  sources: Sources;
  options: SessionOptions;
  agent: Agent | undefined;
  isSubagent: boolean;
  model: string | undefined;
  log: Log;
  /** The log of the top session, which holds the snapshots of its subagents too. */
  main: Log;
  briefing: Briefing;
  saved: Set<string>;
  /** The session's own tools and its rewinds run one at a time, those of its subagents too. */
  turns: Turns;
}

export const warn = ({ options }: Pick<State, "options">, message: string): void =>
  options.onEvent?.({ type: "warning", message });

export function noteSaved(state: State, file: string): void {
  state.saved.add(file);
  state.options.onEvent?.({ type: "saved", paths: [file] });
}
