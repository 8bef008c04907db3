// What each host's hooks are told, what they may answer, and what the host loads without them.
import type { JsonObject } from "../system/files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { HostName } from "./transcript.ts";

/** `reset` is a start at which the model has lost what it was given: after compaction, or a cleared conversation. */
export type Moment = "start" | "reset" | "prompt" | "touch" | "turn-end" | "session-end";

/** What a host writes to a hook. Only these fields are common to all. */
export interface HookEvent extends JsonObject {
  hook_event_name: string;
}

export interface OwnFile {
  path: string;
  /** The host loads only this many bytes of it. */
  cutAt?: number | undefined;
}

/** How a host that lacks Claude Code's instruction files gets them. */
export interface InstructionSupply {
  /** When the start's files can be handed over. */
  at: "start" | "prompt";
  /** The host keeps no copy in the conversation, and so needs them each time that it asks. */
  everyTime?: true;
  /** The most that one answer may hold, in bytes. */
  cap?(workspace: Workspace, event: HookEvent): number | undefined;
  /** The files that a tool call has read or edited. They need not exist. */
  touchedFiles(event: HookEvent, cwd: string): string[];
  /** The files that the host loads by itself, at the start or on the way to `touched`. They need not exist. */
  ownFiles(workspace: Workspace, touched: string[]): OwnFile[] | Promise<OwnFile[]>;
}

export interface HostHooks {
  /** By the host's name for each event. These are the ones that `install` registers. */
  events: Record<string, Moment>;
  /** The folder in which the host was started, where the event's `cwd` may have moved on. */
  launchFolderVariable?: string;
  /** Whether it shows an answer's `systemMessage` to the user. */
  showsNotices: boolean;
  /** For a host with no event for compaction: whether this stretch of its transcript records one. */
  compactionMark?: RegExp;
  supply?: InstructionSupply;
}

export const loadHooks = async (host: HostName): Promise<HostHooks> => (await import(`./${host}/hooks.ts`)).hooks;
