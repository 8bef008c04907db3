import type { DatedFact, Task } from "../../hosts/transcript.ts";

export interface SessionCommit {
  /** The abbreviated hash that git printed. It is missing if git printed none, as with `--quiet`. */
  hash?: string;
  subject: string;
  branch?: string;
  /** When the command that made the commit was started and, if that is known, when it ended. */
  at: string;
  endedAt?: string;
}

/** What a session did. It is computed while indexing, so reading it takes the same time for a session of any length. */
export interface SessionSummary {
  /** The files that the agent or its subagents edited, with the latest edit first. Failed edits do not count. */
  files: string[];
  /** The files that were read and not edited, with the latest first. */
  filesRead: string[];
  commits: SessionCommit[];
  /** The host's task list as it last stood. */
  tasks: Task[];
  /** The agent's latest plan. `refused` means that the user did not accept it in this session. */
  plan?: { text: string; at: string; refused?: true };
  /** The latest failed command that has not succeeded since. */
  failure?: { command: string; error: string; at: string };
  /** The agent's last message. A subagent's messages do not count. */
  lastWords?: { text: string; at: string };
}

/** A tool call's fact, with what later facts said about the call. */
export type Call = DatedFact & { error?: string; commits?: SessionCommit[]; endedAt?: string; refused?: true };

export interface Failure {
  command: string;
  error: string;
  at: string;
  /** The words of the part of the command that must succeed for the failure to be resolved. */
  step: string[];
  /** How many more commands may run before it is dropped. */
  commandsLeft: number;
}

/** One time that a file was recalled or read, or a note was asked for by name. A path is as the agent wrote it. */
export type Use = { at: string; call?: string | undefined; recalled?: true } & (
  | { path: string }
  | { name: string; scope?: "project" | "global"; agent?: string }
);

/** What one transcript's facts add up to. Each list has its oldest item first. */
export interface Activity extends Pick<SessionSummary, "commits" | "plan"> {
  /** Each file comes with the time of its latest edit or read, so that the lists of several transcripts can be merged. */
  edited: [file: string, at: string][];
  read: [file: string, at: string][];
  uses: Use[];
  tasks: (Task & { id?: string; call?: string })[];
  failures: Failure[];
  /** The heading of the first plan. */
  planTitle?: string;
  /** The latest calls. They are not counted in the other fields yet, because a result may still change them. */
  recent: Call[];
}

export type Results = Pick<Activity, "edited" | "commits" | "uses">;

/** A title that a turn suggests. A higher rank is better. */
export interface RankedTitle {
  text: string;
  rank: number;
}

/** The state that the cache stores for one transcript, and that indexing continues from. */
export interface StoredSummary {
  /** The best title that the turns have given so far. */
  title?: RankedTitle;
  done: Activity;
  /** What the recent calls edited, committed and used, so that a list of sessions need not read those calls. */
  latest: Results;
}
