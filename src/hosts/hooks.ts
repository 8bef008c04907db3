// How a host's hook events are decoded and answered, and which instruction files the host loads without help.
import type { JsonObject } from "../system/files.ts";
import type { Env } from "../workspace/machine-paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** `reset` is a start at which the model has lost its context, after a compaction or a cleared conversation. */
export type EventKind = "start" | "reset" | "prompt" | "touch" | "turn-end" | "session-end";

/** A decoded event, which has the same shape for every host. */
export interface HookEvent {
  /** The host's own name for the event. */
  name: string;
  kind: EventKind;
  /** Together, these values identify the conversation. A subagent has its own. */
  conversation: unknown[];
  /** The id of the running session, as its transcript has it. */
  sessionId?: string;
  isSubagent?: boolean;
  /** The event itself says that no person attends the run. See also `HostHooks.isScripted`. */
  isScripted?: boolean;
  /** A `reset` that follows a compaction, as opposed to a cleared conversation. */
  isCompaction?: boolean;
  /** The folder in which the host was started. */
  cwd?: string;
  isResume?: boolean;
  /** The text from carryover that the model still has at a start or a reset, if the host can tell. */
  keptContext?: string;
  /** The session starts with a copy of another one's conversation. */
  isFork?: boolean;
  prompt?: string;
  transcriptPath?: string;
  toolName?: string;
  toolInput?: unknown;
  /** The text of the tool's result, for a host whose answer may have to repeat it. */
  toolOutput?: string;
}

export interface HookAnswer {
  /** Text for the model. */
  context?: string;
  /** Text for the user. */
  notice?: string;
  /** The user must see the notice, even in a host that gets no others. */
  isUrgent?: true;
  /** The files that the host loads with this tool call, although the model already has their text. */
  repeats?: string[];
}

/** The model has lost all but the first `bytesKept` of its transcript. */
export interface LostContext {
  bytesKept: number;
  isCompaction: boolean;
}

/** A fork has the first `bytes` of the transcript of another conversation. */
export interface ForkPoint {
  conversation: unknown[];
  bytes: number;
}

export interface HostLoadedFile {
  path: string;
  /** The host loads only this many bytes of the file. */
  maxBytes?: number;
  /** `user` means that the repository had no say in loading it. By default, only the host's settings folder is that. */
  scope?: "user" | "project";
  /** The file is a rule that loads only when a touched file matches one of these, relative to the checkout. */
  globs?: string[];
}

/** A file that the host would load, if the user had not hidden it with the file `hiddenBy`. */
export interface HiddenFile {
  path: string;
  hiddenBy: string;
}

/** What carryover must know about a host to give it the instruction files that it lacks. */
export interface HostInstructions {
  /** The size limit of one answer, in bytes. */
  maxAnswerBytes?(configDir: string, event: HookEvent): number | undefined;
  /** The files that a tool call has read or edited. They need not exist. */
  touchedFiles(toolInput: unknown, cwd: string): string[];
  /** The files that the host loads by itself, at the start, for the `touched` files or by their globs. They need not exist. */
  ownFiles(workspace: Workspace, configDir: string, touched: string[]): HostLoadedFile[] | Promise<HostLoadedFile[]>;
  /** Only those of `ownFiles` that the `touched` files bring. A host has this if finding the others can be slow. */
  nestedFiles?(workspace: Workspace, touched: string[]): HostLoadedFile[];
  hiddenFiles?(workspace: Workspace, configDir: string, touched: string[]): HiddenFile[] | Promise<HiddenFile[]>;
  /** The tools that make the host load nested files, if only some of those that touch a file do. */
  loadingTools?: string[];
  /** Returns the settings file in which the user has told the host not to trust this project, if there is one. */
  findDistrust?(workspace: Workspace, configDir: string): Promise<string | undefined>;
  /** The host runs no hooks at all in a project that it does not trust. */
  hooksNeedTrust?: true;
}

export interface HostHooks {
  /** The events that `install` registers, by the host's name for each. */
  events: Record<string, EventKind>;
  /** Whether the input comes from another program that runs this host's hooks. It is neither answered nor logged. */
  isForeign?(input: JsonObject, env: Env): boolean;
  /** Returns undefined for an event that needs no answer, and throws if the input is not an event. */
  decode(input: JsonObject, env: Env): HookEvent | undefined;
  /** Returns the JSON value that the host expects. It is not called for an empty answer. */
  encode(answer: HookAnswer, event: HookEvent): object;
  /** Whether no person attends the run, if the event does not say. `env` is that of the hook or of the MCP server. */
  isScripted?(event: HookEvent, env: Env): boolean | Promise<boolean>;
  /** The host drops the answer to a prompt or a compaction, so the next tool call's answer carries it. */
  answersAfterTool?: true;
  /** Whether the host can show a notice to the user. */
  showsNotices: boolean;
  /** The host can show a notice at the end of a turn, but in a way that does not suit routine ones. */
  showsUrgentNotices?: true;
  /** Matches a compaction record in the transcript. Only a host that sends no event for compaction has this. */
  compactionPattern?: RegExp;
  /** For a host whose transcript records discarded messages: matches such a record, and reads those after `since`. */
  discarding?: { pattern: RegExp; findLoss(transcript: string, since: number): Promise<LostContext> };
  readForkPoint?(transcript: string): Promise<ForkPoint | undefined>;
  /** Only a host that does not load all of Claude Code's instruction files has this. */
  instructions?: {
    /** The event at which the host gets the files that a session starts with. */
    at: "start" | "prompt";
    /** The host does not keep the files in the conversation, so they must be sent at every such event. */
    everyTime?: true;
    /** A subagent has no start, and a compaction drops the start's text. The next prompt then brings the files. */
    elseAtPrompt?: true;
    /** The only text that reaches a subagent is that after a tool call, so its first such call brings the files. */
    subagentsAfterTool?: true;
    /** The host puts the files in its system prompt, so the model still has them after a reset. */
    outlastsReset?: true;
    /** An answer's `repeats` can be taken out of the tool's result. With `all`, the host's other files go with them. */
    dropsRepeats?: true | "all";
    load(): Promise<HostInstructions>;
  };
}
