// A source is one transcript as the cache knows it. A session has one, and one more for each subagent.
import path from "node:path";
import type { HostName, Turn } from "../hosts/transcript.ts";
import type { Doc, TextIndex } from "./text-index.ts";

/** Its `scope` is its project, as settled when it was first seen, or empty while that is unknown. */
export interface Source extends Doc {
  host: HostName;
  session: string;
  modifiedMs: number;
  /** The name of its copy in the archive. */
  copy?: string;
  /** Whether that copy holds all that the cache does. */
  copied?: boolean;
  /** Its host has cleaned up the transcript, and only the copy is left. */
  outlived?: boolean;
  /** The sessions that hold the turns which it left out as copies. */
  origins?: string[];
  /** While its project is unknown: what the last attempt to learn it had to go on. */
  tried?: string;
}

export interface SourceDetails {
  path: string;
  /** The host's top folder of transcripts, and Claude Code's folder, when it was first seen. */
  top: string;
  configDir: string;
  cwd: string | null;
  at: string;
  title?: string;
  /** The title that was indexed last. */
  heading?: string;
  /** The start of the first thing that the user said. */
  opening?: string;
  subagent?: true;
  /** In a copy: after how many days its host was set to delete it, when the copy was made. */
  cleanupDays?: number;
  /** Where reading goes on. */
  cursor?: string;
}

export type SessionIndex = TextIndex<Source, SourceDetails, Turn>;

export const UNREAD = { version: "", length: 0, passages: 0, first: 0, last: 0 };

/** The groups come in the order of their first members. */
export function groupBy<T>(items: T[], keyOf: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}

export const groupBySession = (sources: Source[]): Source[][] => groupBy(sources, ({ session }) => session);

/** Several transcripts of one session may hold the same turn. */
export const withoutCopies = (turns: Turn[], transcripts: number): Turn[] =>
  transcripts > 1 ? groupBy(turns, ({ uuid }) => uuid).map(([turn]) => turn) : turns;

/** The same for a transcript and its copy in another folder. */
export const identityOf = ({ session, key }: Source): string => `${session} ${path.parse(key).name}`;
