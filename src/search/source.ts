// A source is one transcript as the cache knows it. A session has one, and one more for each subagent.
import type { TranscriptOrigin } from "../hosts/retention.ts";
import type { HostName, Turn } from "../hosts/transcript.ts";
import { groupBy } from "../system/collections.ts";
import type { MergePosition } from "../transcripts/merge-turns.ts";

/**
 * What became of an archived source's transcript. It went when its host was `due` to clean it up, or `early`, which hides
 * it from agents until the user has `kept` it.
 */
export type Gone = "due" | "early" | "kept";

export interface Source {
  id: number;
  key: string;
  /** The session's project, decided when it was first seen. It is empty while that is unknown. */
  scope: string;
  /** The transcript's version when it was last read to its end. It is empty if there is more to read. */
  version: string;
  /** The cache counts the indexed terms (`length`) and the indexed turns and titles (`passages`). */
  length: number;
  passages: number;
  /** The times of the first and the last turn, in milliseconds. */
  first: number;
  last: number;
  host: HostName;
  session: string;
  modifiedMs: number;
  /** The name of its copy in the archive. */
  copy?: string;
  /** Whether that copy holds all that the cache does. */
  copied?: boolean;
  /** Of the copy's file, when the cache had all of it. */
  stamp?: string;
  /** Older rules for secrets masked the copy's file. */
  hasOldMasks?: boolean;
  gone?: Gone;
  /** Changes whenever turns are added, so that a writer notices another one. */
  revision?: number;
  /** The sessions that hold the turns which it left out as copies. */
  origins?: string[];
  /** While its project is unknown: what the last attempt to learn it had to go on. */
  tried?: string;
}

/** Where a transcript lies, and where and when its session began. */
export interface Origin extends TranscriptOrigin {
  path: string;
  at: string;
  subagent?: true;
}

export interface SourceDetails extends Origin {
  /** Oldest first. */
  titles?: string[];
  /** The start of the first thing that the user said. */
  opening?: string;
  /** Where reading goes on. */
  cursor?: string;
  /** Set while the copy holds turns that the transcript does not. */
  position?: MergePosition;
}

export const UNREAD = { version: "", length: 0, passages: 0, first: 0, last: 0 };

export const groupBySession = (sources: Source[]) => [...groupBy(sources, ({ session }) => session).values()];

/** Several transcripts of one session may hold the same turn, and a host may write a message again. */
export const withoutCopies = (turns: Turn[]): Turn[] =>
  [...groupBy(turns, ({ uuid, text }) => `${uuid} ${text}`).values()].map(([turn]) => turn);

/** The titles with the `later` ones last, and none twice. */
export const withTitles = (titles: string[], later: string[]): string[] =>
  [...new Set([...titles, ...later].reverse())].reverse();
