export type HostName = "claude-code" | "codex" | "gemini" | "opencode";

/** One message of a conversation, in the same shape for every host. Secrets are masked. */
export interface Turn {
  uuid: string;
  role: "user" | "assistant";
  /** Of a user, only what the person wrote. */
  text: string;
  at: string;
  /** What the agent did: commands run, paths edited, first lines of failures. */
  actions?: string[];
  /** Part of a subagent's work. */
  subagent?: true;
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
}

export interface SessionHead {
  /** Of a subagent's transcript, the parent's. */
  sessionId: string;
  /** The first one recorded, if the host records any. */
  cwd: string | null;
  at: string;
  title?: string;
}

/** A bounded stretch of a transcript. Reading can stop after any batch and go on later from its `cursor`. */
export interface Batch {
  head: SessionHead;
  turns: Turn[];
  /** Turns from earlier batches and earlier reads no longer hold: the file was rewritten. */
  restart?: true;
  cursor: string;
}
