// Collects a host's transcripts. It runs before every search, so it neither sorts nor normalises paths.
import fs from "node:fs";
import path from "node:path";
import { errorCode } from "../system/errors.ts";
import { readError, shortTimestamp } from "../system/files.ts";
import type { HostName, Transcript } from "./transcript.ts";

export interface ListOptions {
  /** Return true to skip a transcript before any I/O is done for it. Subagents stored under it are skipped too. */
  skip?: (key: string) => boolean;
  /** Called for each file or folder that cannot be read. Without it, the first such error is thrown. */
  onProblem?: (error: Error) => void;
}

export class TranscriptCollector {
  readonly found: Transcript[] = [];
  readonly #host: HostName;
  readonly #options: ListOptions;

  constructor(host: HostName, options: ListOptions = {}) {
    this.#host = host;
    this.#options = options;
  }

  skips(key: string): boolean {
    return this.#options.skip?.(key) ?? false;
  }

  /** Runs `read`. Returns undefined if `file` is missing, or if it is unreadable and `onProblem` was called. */
  attempt<T>(file: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (cause) {
      if (errorCode(cause) === "ENOENT" || errorCode(cause) === "ENOTDIR") return undefined;
      const error = readError(file, cause);
      if (!this.#options.onProblem) throw error;
      this.#options.onProblem(error);
      return undefined;
    }
  }

  /** The full path of each entry of a folder. */
  entries(dir: string): string[] {
    // Checking first is cheaper than catching the error for a missing folder.
    const names = this.attempt(dir, () => fs.statSync(dir, { throwIfNoEntry: false }) && fs.readdirSync(dir));
    return names?.map((name) => dir + path.sep + name) ?? [];
  }

  /** Adds `file` if it is a regular file. */
  add(file: string, more?: Partial<Transcript>): void {
    const stats = this.attempt(file, () => fs.statSync(file));
    if (!stats?.isFile()) return;
    const { size: bytes, mtimeMs: modifiedMs } = stats;
    const version = `${bytes}:${shortTimestamp(modifiedMs)}`;
    const transcript = { host: this.#host, key: file, path: file, version, modifiedMs, bytes };
    this.found.push(more ? { ...transcript, ...more } : transcript);
  }

  /** Adds the files that match `wanted`, in `dir` and down to `depth` folders below it. */
  walk(dir: string, wanted: RegExp, depth: number): void {
    for (const entry of this.entries(dir)) {
      if (wanted.test(entry)) {
        if (!this.skips(entry)) this.add(entry);
      } else if (depth > 0 && !path.extname(entry)) this.walk(entry, wanted, depth - 1);
    }
  }
}
