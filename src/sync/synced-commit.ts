import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";

/** A commit of the remote branch that has been merged into the memory folder. */
export interface SyncedCommit {
  commit: string;
  /** The fingerprint of each file's text, by file key. A note that is not listed has no merge base. */
  seen: Record<string, string>;
  /** Some of the commit's notes could not be written to the folder, so every sync tries them again. */
  partial?: true;
}

/** Returns a file's path in the remote's git tree. */
export const treePath = (dir: string, file: string): string => file.slice(dir.length + 1).replaceAll(path.sep, "/");
/** Identifies a file in the sync state without revealing its name. */
export const fileKey = (dir: string, file: string): string => fingerprint(treePath(dir, file));

export const fingerprintFiles = (dir: string, files: [string, string][]): SyncedCommit["seen"] =>
  Object.fromEntries(files.map(([file, text]) => [fileKey(dir, file), fingerprint(text)]));

/** Whether `file` had this text in the synced commit. */
export const isUnchanged = (synced: SyncedCommit | undefined, dir: string, file: string, text: string): boolean =>
  synced?.seen[fileKey(dir, file)] === fingerprint(text);
