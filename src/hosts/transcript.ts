import type { HostName } from "./names.ts";

export type { HostName };

/** One message of a conversation, in the same shape for every host. Secrets are masked. */
export interface Turn {
  /** This id is the same on every read. If a host copies a message together with its id, the copy has the same id. */
  uuid: string;
  role: "user" | "assistant";
  /** For a user's turn, this is only what the person wrote. It is empty if the agent only used tools. */
  text: string;
  at: string;
  /** The commands that the agent ran, the paths that it edited, and the lines of failures that name the error. */
  actions?: string[];
  /** The positions in `actions` of the slash commands and shell commands that the user typed. */
  typed?: number[];
  /** The turn is part of a subagent's work. */
  subagent?: true;
  /** The user typed this while refusing a tool call. */
  refusal?: true;
  /** The agent's question, if this turn is the user's answer to one that was asked through a tool. */
  question?: string;
}

export interface Task {
  text: string;
  status: "pending" | "in-progress" | "done";
}

/**
 * One thing that an agent did, from which its session's summary is computed. A tool call counts as successful unless a
 * `failure` or a `cancel` with the same `call` id follows it, so a reader need not match results with their calls.
 */
export type Fact = { call?: string | undefined } & (
  | { kind: "edit" | "read"; path: string }
  /** The note at `path` was added to a prompt, by carryover's hook or by the host. */
  | { kind: "recall"; path: string }
  /** One of carryover's tools was asked for the note with the name `text`. `agent` is set if it may be that agent's own. */
  | { kind: "open"; text: string; scope?: "project" | "global"; agent?: string }
  | { kind: "command"; text: string }
  | { kind: "plan"; text: string }
  /** The command failed, and `text` has the lines of its output that name the error. */
  | { kind: "failure"; text: string }
  /** The command ended well. This is optional, and only tells when it ended. */
  | { kind: "success" }
  /** The call had no effect, because it was refused or because a tool other than the shell failed. */
  | { kind: "cancel" }
  /** The command's output announced a commit with the subject `text`. */
  | { kind: "commit"; hash: string; text: string; branch?: string }
  /** The whole task list was replaced. */
  | { kind: "tasks"; tasks: Task[] }
  /** One task was created or changed. A new task whose id is not known yet is identified by `call`. */
  | { kind: "task"; id?: string; text?: string; status?: Task["status"] | "removed" }
);

/** A fact as it is stored: masked, limited in size, and with an absolute path if the session's folder is known. */
export type DatedFact = Fact & { at: string; subagent?: true };

/** One stored conversation, with the details that are known without reading it. */
export interface Transcript {
  host: HostName;
  /**
   * Identifies the transcript on this machine. It is the path without a compressed file's extension, plus `#` and the
   * session's id if the file has many sessions.
   */
  key: string;
  path: string;
  /** Changes whenever there may be more to read. */
  version: string;
  modifiedMs: number;
  bytes: number;
  /** If the host stores only a hash of the session's folder, this is a folder to compare with that hash. */
  candidateCwd?: string;
  /** Each read must unpack a large file from its start, which a caller with a deadline cannot afford. */
  isSlowToResume?: true;
  /** Whether the archive has a session, or the user purged it. A reader then leaves out turns imported from it. */
  isKeptOrPurged?(sessionId: string): boolean;
}

/** What a host records about a session as a whole. Each field may first appear, or change, in a later batch. */
export interface SessionTraits {
  /** The latest git branch that the host recorded. */
  branch?: string;
  /** The branch at the start, for a host that records no later one. */
  firstBranch?: string;
  /** The address of the repository's remote, if the host recorded one. */
  repositoryUrl?: string;
  /** A script started the session, and no person took part in it. */
  scripted?: true;
}

export interface SessionHead extends SessionTraits {
  /** For a subagent's transcript, this is the parent's id. */
  sessionId: string;
  /** The first working folder that the host recorded, if any. */
  cwd: string | null;
  at: string;
  /** The title that the host gave the session. It may first appear, or change, in a later batch. */
  title?: string;
  /** The sessions that this one copied turns from. The copies were left out because those sessions still exist. */
  origins?: string[];
  /** The transcript is a subagent's. */
  subagent?: true;
}

/** A part of a transcript, of limited size. Reading can stop after any batch and resume later from its `cursor`. */
export interface TurnBatch {
  head: SessionHead;
  turns: Turn[];
  facts: DatedFact[];
  /** The file was rewritten, so the turns from earlier batches and earlier reads must be discarded. */
  restart?: true;
  cursor: string;
}

export interface TranscriptReader {
  /** Identifies the session from the transcript's first records. The title may be missing. */
  head(transcript: Transcript): Promise<SessionHead>;
  /** Yields everything after `cursor`, in at least one batch. Throws `not-found` if the transcript was deleted. */
  read(transcript: Transcript, cursor?: string): AsyncIterable<TurnBatch>;
}
