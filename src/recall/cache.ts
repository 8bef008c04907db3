// A cache file, and what to do when it cannot be used: a damaged one is made anew, and an index in memory stands in for
// one that is locked or cannot be written.
import fs from "node:fs";
import path from "node:path";
import { CarryoverError, causeOf, codeOf } from "../system/errors.ts";
import { type Database, formatOf, openDatabase } from "../system/sqlite.ts";
import { makeDataFolder } from "../workspace/data.ts";
import { isSealed, seal, sealing } from "./seal.ts";
import { SCHEMA, TABLES, TextIndex } from "./text-index.ts";

const FORMAT = 5;
const WAIT_MS = 5000;
/** Long enough for another process's commit, and no longer. */
const MOMENT_MS = 10;
/** How many moments another process gets between its commit and its seal. */
const SEAL_TRIES = 20;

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
  if (formatOf(db) !== FORMAT) throw new Error("The cache has another format.");
}

export class Cache<I> {
  private disk: { index: TextIndex; stats: fs.Stats } | undefined;
  private memory: TextIndex | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly file: string | undefined;

  /** With no data folder, the cache lives in memory. */
  constructor(dataDir: string | undefined, name: string) {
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
    for (let retried = false; file && !this.memory; retried = true) {
      try {
        return await work(await this.openSealed(file, wait));
      } catch (error) {
        if (error instanceof CarryoverError && error.code !== "unwritable") throw error;
        const isDamage = !isBusy(error) && !isUnwritable(error) && !(error instanceof CarryoverError);
        if (isDamage && !retried && this.discard(file)) continue;
        if (onDisk) {
          const code = isBusy(error) ? "busy" : "unwritable";
          throw new CarryoverError(code, `Cannot update ${file}: ${causeOf(error)}.`, { cause: error });
        }
        if (isBusy(error)) return this.inPassing(work);
        this.memory = inMemory(isDamage ? undefined : file);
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

  private async openSealed(file: string, wait: boolean): Promise<TextIndex> {
    for (let tries = 0; tries < SEAL_TRIES; tries++) {
      const isInWrite = fs.existsSync(`${file}-journal`);
      const { index, stats } = this.open(file, wait);
      // Opening has rolled back what a killed process began.
      if (isInWrite) seal(file);
      if (isInWrite || isSealed(stats)) return index;
      await new Promise((resolve) => setTimeout(resolve, MOMENT_MS));
    }
    throw new Error("Something else has changed the cache.");
  }

  private open(file: string, wait: boolean): { index: TextIndex; stats: fs.Stats } {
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
    return this.disk;
  }

  private discard(file: string): boolean {
    this.closeDisk();
    try {
      for (const ending of ["-journal", ""]) fs.rmSync(file + ending, { force: true, recursive: true });
      return true;
    } catch {
      return false;
    }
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

function openFile(file: string, busyMs: number): Database {
  let db: Database;
  try {
    db = sealing(openDatabase(file, busyMs), file);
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
