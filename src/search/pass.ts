import fs from "node:fs";
import type { HostName, Transcript } from "../hosts/transcript.ts";
import { CarryoverError } from "../system/errors.ts";
import type { SessionRecords } from "../transcripts/records.ts";
import type { Retention } from "../transcripts/retention.ts";
import type { SessionIndex } from "../transcripts/session-cache.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Source } from "./source.ts";

export interface Progress {
  /** Bytes of transcripts. */
  done: number;
  total: number;
}

export interface PassOptions {
  /** Only this project's sessions, or only those whose id starts so. With neither, all. */
  project?: string;
  session?: string;
  /** Only learn which sessions there are, and read none of them. */
  headsOnly?: boolean;
  /** Also notice archived files that something else has changed, at the cost of a look at each. */
  checksCopies?: boolean;
  /** Reuse the last pass of this process if no file has changed since. */
  skipIfUnchanged?: boolean;
  /** Do not delete the copies that are past the archive's limit. */
  keepsExpired?: boolean;
  /** Fail if the cache's file cannot be used, instead of working on a copy in memory. */
  onDisk?: boolean;
  /** A time, as `performance.now()` gives it, after which no more work is begun. */
  deadline?: number;
  /** The path of a transcript, or the id of a session, to take before the others. */
  first?: string;
  onProgress?: (progress: Progress) => void;
}

/** One run of bringing the sessions' cache and the archive up to date: what its steps share. */
export interface Pass extends PassOptions {
  index: SessionIndex;
  workspace: Workspace;
  records: SessionRecords;
  retention: Retention;
  /** The transcripts that exist, by key, less those known to be of no interest. */
  live: Map<string, Transcript>;
  isWanted(source: Pick<Source, "session" | "scope">): boolean;
  /** Whether the data folder can be written. */
  canWrite: boolean;
  /** Whether a source's transcript belongs in the archive. */
  archives(source: Source): boolean;
  /** The keys of the sources whose copies could not be written. The pass does not try them again. */
  unarchived: Set<string>;
  problems: string[];
  /** The hosts whose listing left something out. */
  partlyListed: Set<HostName>;
  /** Set by a step that left work undone. */
  unfinished?: true;
}

export const projectOf = ({ moved }: SessionRecords, source: Pick<Source, "session" | "scope">): string =>
  Object.hasOwn(moved, source.session) ? (moved[source.session] as string) : source.scope;

/** `reserveMs` is the time that the work in hand will still take. */
export function isLate(pass: Pass, reserveMs = 0): boolean {
  if (pass.deadline === undefined || performance.now() + reserveMs < pass.deadline) return false;
  pass.unfinished = true;
  return true;
}

/** One file that cannot be read or written stops nothing else. */
export async function orReport<T>(pass: Pass, step: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await step();
  } catch (error) {
    if (!(error instanceof CarryoverError) || error.code === "busy") throw error;
    if (error.code !== "not-found" && !pass.problems.includes(error.message)) pass.problems.push(error.message);
    return undefined;
  }
}

export function isWritable(dir: string): boolean {
  try {
    fs.accessSync(dir, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** What there is to learn a transcript's project from. An attempt that failed is worth repeating when this differs. */
export const attemptOn = ({ version, near = "" }: Transcript): string => `${version} ${near}`;
