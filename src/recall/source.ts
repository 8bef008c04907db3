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
  /** The start of the first thing that the user said. */
  opening?: string;
  subagent?: true;
  /** Where reading goes on. */
  cursor?: string;
}

export type SessionIndex = TextIndex<Source, SourceDetails, Turn>;

export const UNREAD = { version: "", length: 0, passages: 0, first: 0, last: 0 };

export function groupBySession(sources: Source[]): Source[][] {
  const groups = new Map<string, Source[]>();
  for (const source of sources) {
    const group = groups.get(source.session);
    if (group) group.push(source);
    else groups.set(source.session, [source]);
  }
  return [...groups.values()];
}

/** The same for a transcript and its copy in another folder. */
export const identityOf = ({ session, key }: Source): string => `${session} ${path.parse(key).name}`;
