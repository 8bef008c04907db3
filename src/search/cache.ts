// A cache file, and what to do when it cannot be used: a damaged one is made anew, and an index in memory stands in for
// one that is locked or cannot be written.
import fs from "node:fs";
import path from "node:path";
import { SECRET_RULES_VERSION } from "../secrets/version.ts";
import { CarryoverError, causeOf, codeOf } from "../system/errors.ts";
import { type Database, formatOf, openDatabase } from "../system/sqlite.ts";
import { makeDataFolder } from "../workspace/data.ts";
import { UnusableCache } from "./postings.ts";
import { SCHEMA, TABLES, TextIndex } from "./text-index.ts";

const LAYOUT = 6;
/** A cache that other rules for secrets masked is made anew, like one with another layout. */
const FORMAT = LAYOUT * 1000 + SECRET_RULES_VERSION;
const NAMES = ["notes", "sessions"] as const;
/** How often work starts again on a new file. */
const RETRIES = 3;
const WAIT_MS = 5000;
/** Long enough for another process's commit, and no longer. */
const MOMENT_MS = 10;

export interface Use {
  /** Whether to wait for another process's lock, as by default. */
  wait?: boolean;
  /** The work is for the file's sake, so nothing may stand in for it. */
  onDisk?: boolean;
}

const isBusy = (error: unknown): boolean => /^SQLITE_(BUSY|LOCKED)/.test(codeOf(error) ?? "");
const isUnwritable = (error: unknown): boolean =>
  /^SQLITE_(READONLY|CANTOPEN|FULL|IOERR|PERM)/.test(codeOf(error) ?? "");

function prepare(db: Database): void {
  // A kill leaves a journal that rolls back. Only a power cut can do harm, and the cache is then made anew.
  db.exec("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -500");
  if (formatOf(db) === FORMAT) return;
  db.transaction(() => {
    if (formatOf(db) === 0) db.exec(`${SCHEMA} PRAGMA user_version = ${FORMAT}`);
  });
  if (formatOf(db) !== FORMAT) throw new UnusableCache("The cache has another format.");
}

export class Cache<I> {
  private disk: { index: TextIndex; stats: fs.Stats } | undefined;
  private memory: TextIndex | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly file: string | undefined;

  /** With no data folder, the cache lives in memory. */
  constructor(dataDir: string | undefined, name: (typeof NAMES)[number]) {
    this.file = dataDir && path.join(dataDir, "cache", `${name}.db`);
  }

  /** Runs `work` once earlier work has ended. It may be run again, on another index. */
  use<T>(work: (index: I) => T | Promise<T>, options: Use = {}): Promise<T> {
    const result = this.queue.then(() => this.attempt((index) => work(index as I), options));
    this.queue = result.catch(() => {});
    return result;
  }

  private async attempt<T>(work: (index: TextIndex) => T | Promise<T>, { wait = true, onDisk }: Use): Promise<T> {
    const { file } = this;
    if (onDisk && file) this.closeMemory();
    for (let retries = 0; file && !this.memory; retries++) {
      try {
        return await work(this.open(file, wait));
      } catch (error) {
        const fault = this.faultOf(file, error);
        if (!fault) throw error;
        if (retries < RETRIES && (fault === "replaced" || (fault === "damaged" && this.discard(file)))) continue;
        if (onDisk) {
          const code = fault === "busy" ? "busy" : "unwritable";
          throw new CarryoverError(code, `Cannot update ${file}: ${causeOf(error)}.`, { cause: error });
        }
        if (fault === "busy") return this.inPassing(work);
        this.memory = inMemory(fault === "damaged" ? undefined : file);
      }
    }
    this.memory ??= inMemory();
    return work(this.memory);
  }

  private async inPassing<T>(work: (index: TextIndex) => T | Promise<T>): Promise<T> {
    const index = inMemory(this.file);
    try {
      return await work(index);
    } finally {
      index.db.close();
    }
  }

  /** What is wrong with the file, if that explains the error. Any other error is the caller's to hear of. */
  private faultOf(file: string, error: unknown): "replaced" | "busy" | "unwritable" | "damaged" | undefined {
    const { disk } = this;
    if (error instanceof CarryoverError) return !disk && error.code === "unwritable" ? "unwritable" : undefined;
    if (disk && statOrNothing(file)?.ino !== disk.stats.ino) return "replaced";
    if (isBusy(error)) return "busy";
    if (isUnwritable(error)) return "unwritable";
    if (!disk || error instanceof UnusableCache) return "damaged";
    try {
      return disk.index.isSound() ? undefined : "damaged";
    } catch (failure) {
      return isBusy(failure) || isUnwritable(failure) ? undefined : "damaged";
    }
  }

  private open(file: string, wait: boolean): TextIndex {
    let stats = statOrNothing(file);
    // A file that was deleted, replaced or cut short is no longer the one that the connection knows.
    if (this.disk && (stats?.ino !== this.disk.stats.ino || stats.size < this.disk.stats.size)) this.closeDisk();
    if (!stats) makeDataFolder({ dataDir: path.dirname(file) });
    const busyMs = wait ? WAIT_MS : MOMENT_MS;
    const index = this.disk?.index ?? new TextIndex(openFile(file, busyMs));
    if (this.disk) index.db.exec(`PRAGMA busy_timeout = ${busyMs}`);
    stats ??= fs.statSync(file);
    this.disk = { index, stats };
    index.look();
    return index;
  }

  private discard(file: string): boolean {
    this.closeDisk();
    // The other cache may hold secrets that older rules missed, and might not be opened for a long time.
    for (const other of NAMES.map((name) => path.join(path.dirname(file), `${name}.db`))) {
      if (other !== file && fs.existsSync(other) && isOutdated(other)) remove(other);
    }
    return remove(file);
  }

  private closeDisk(): void {
    this.disk?.index.db.close();
    this.disk = undefined;
  }

  private closeMemory(): void {
    this.memory?.db.close();
    this.memory = undefined;
  }

  async close(): Promise<void> {
    await this.queue;
    this.closeDisk();
    this.closeMemory();
  }
}

function statOrNothing(file: string): fs.Stats | undefined {
  return fs.existsSync(file) ? fs.statSync(file, { throwIfNoEntry: false }) : undefined;
}

function remove(file: string): boolean {
  try {
    for (const ending of ["-journal", ""]) fs.rmSync(file + ending, { force: true, recursive: true });
    return true;
  } catch {
    return false;
  }
}

function isOutdated(file: string): boolean {
  try {
    openFile(file, MOMENT_MS).close();
    return false;
  } catch (error) {
    return error instanceof UnusableCache;
  }
}

function openFile(file: string, busyMs: number): Database {
  let db: Database;
  try {
    db = openDatabase(file, busyMs);
  } catch (cause) {
    throw new CarryoverError("unwritable", `Cannot open ${file}.`, { cause });
  }
  try {
    prepare(db);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Starts from what `file` holds if it can be read, which is far quicker than reading every source again. */
function inMemory(file?: string): TextIndex {
  const db = openDatabase(":memory:");
  prepare(db);
  try {
    if (file && fs.existsSync(file)) {
      db.run("ATTACH ? AS disk", file);
      const copy = TABLES.map((table) => `INSERT INTO ${table} SELECT * FROM disk.${table};`);
      if (formatOf(db, "disk") === FORMAT) db.exec(`BEGIN; ${copy.join("")} COMMIT`);
      db.exec("DETACH disk");
    }
    return new TextIndex(db);
  } catch {
    db.close();
    return inMemory();
  }
}
