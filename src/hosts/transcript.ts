import type { HostName } from "./names.ts";

export type { HostName };

/** One message of a conversation, in the same shape for every host. Secrets are masked. */
export interface Turn {
  /** The same on every read. Where a host copies a message with its id, the copy has the same one. */
  uuid: string;
  role: "user" | "assistant";
  /** Of a user, only what the person wrote. Empty where the agent only acted. */
  text: string;
  at: string;
  /** What the agent did: commands run, paths edited, first lines of failures. */
  actions?: string[];
  /** Part of a subagent's work. */
  subagent?: true;
  /** Typed while refusing a tool call. */
  refusal?: true;
}

/** One stored conversation, as it can be listed without reading it. */
export interface Transcript {
  host: HostName;
  /** Unique on the machine: the path, plus the session where one file holds many. */
  key: string;
  path: string;
  /** Differs whenever there may be more to read. */
  version: string;
  modifiedMs: number;
  bytes: number;
  /** Where the host stores only a hash of the session's folder: a folder to try it against. */
  near?: string;
}

export interface SessionHead {
  /** Of a subagent's transcript, the parent's. */
  sessionId: string;
  /** The first one recorded, if the host records any. */
  cwd: string | null;
  at: string;
  /** The host's own, if it gave one. It may first appear, or change, in a later batch. */
  title?: string;
  /** The sessions whose turns it repeats, which were left out because those sessions exist. */
  origins?: string[];
  /** The transcript is a subagent's. */
  subagent?: true;
}

/** A bounded stretch of a transcript. Reading can stop after any batch and go on later from its `cursor`. */
export interface Batch {
  head: SessionHead;
  turns: Turn[];
  /** Turns from earlier batches and earlier reads no longer hold: the file was rewritten. */
  restart?: true;
  cursor: string;
}

export interface Reader {
  /** Whose transcript this is, from its first records alone. It may lack the title. */
  head(transcript: Transcript): Promise<SessionHead>;
  /** Everything after `cursor`, in at least one batch. A transcript that has gone gives a `not-found` error. */
  read(transcript: Transcript, cursor?: string): AsyncIterable<Batch>;
}
