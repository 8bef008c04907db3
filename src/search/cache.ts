// Opens a cache file and recovers when it cannot be used. A damaged file is rebuilt. If the file is locked or cannot be
// written, search uses an in-memory index.
import fs from "node:fs";
import path from "node:path";
import { SECRET_RULES_VERSION } from "../secrets/version.ts";
import { CarryoverError, errorCode, errorMessage, tryOrUndefined } from "../system/errors.ts";
import { type Database, openDatabase, readFormatVersion } from "../system/sqlite.ts";
import { makeDataFolder } from "../workspace/data-folder.ts";
import { UnusableCacheError } from "./postings.ts";
import { SCHEMA, TABLES, TextIndex } from "./text-index.ts";

const SCHEMA_VERSION = 16;
/** A cache is rebuilt if it has another schema, or was masked with other rules for secrets. */
const FORMAT = SCHEMA_VERSION * 1000 + SECRET_RULES_VERSION;
const CACHE_NAMES = ["notes", "sessions"] as const;
const MAX_RETRIES = 3;
const LOCK_WAIT_MS = 5000;
/** Just long enough for another process to finish a commit. */
const SHORT_LOCK_WAIT_MS = 10;

type Work<Index, T> = (index: Index) => T | Promise<T>;

export interface UseOptions {
  /** Whether to wait for another process's lock. The default is true. False still waits for a commit to end. */
  wait?: boolean | "never";
  /** The work must change the file itself, so it fails instead of using an in-memory index. */
  onDisk?: boolean;
}

const tryStat = (file: string): fs.Stats | undefined => tryOrUndefined(() => fs.statSync(file));
const isBusy = (error: unknown): boolean => /^SQLITE_(BUSY|LOCKED)/.test(errorCode(error) ?? "");
const isUnwritable = (error: unknown): boolean =>
  /^SQLITE_(READONLY|CANTOPEN|FULL|IOERR|PERM)/.test(errorCode(error) ?? "");

function initialise(db: Database): void {
  // fsync is off: the journal still protects against a killed process, and a cache damaged by a power cut is rebuilt.
  db.exec("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -500");
  if (readFormatVersion(db) === FORMAT) return;
  db.transaction(() => {
    if (readFormatVersion(db) === 0) db.exec(`${SCHEMA} PRAGMA user_version = ${FORMAT}`);
  });
  if (readFormatVersion(db) !== FORMAT) throw new UnusableCacheError("The cache has another format.");
}

export class Cache<I> {
  private disk: { index: TextIndex; stats: fs.Stats } | undefined;
  private memory: TextIndex | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly file: string | undefined;

  /** With no data folder, the cache lives in memory. */
  constructor(dataDir: string | undefined, name: (typeof CACHE_NAMES)[number]) {
    this.file = dataDir && path.join(dataDir, "cache", `${name}.db`);
  }

  /** Runs `work` after all earlier work has ended. If the cache fails, `work` runs again on a replacement. */
  use<T>(work: Work<I, T>, options: UseOptions = {}): Promise<T> {
    const result = this.queue.then(() => this.attempt((index) => work(index as I), options));
    this.queue = result.catch(() => {});
    return result;
  }

  private async attempt<T>(work: Work<TextIndex, T>, { wait = true, onDisk }: UseOptions): Promise<T> {
    const { file } = this;
    if (onDisk && file) this.closeMemory();
    for (let retries = 0; file && !this.memory; retries++) {
      try {
        return await work(this.open(file, wait));
      } catch (error) {
        const fault = this.diagnose(file, error);
        if (!fault) throw error;
        if (retries < MAX_RETRIES && (fault === "replaced" || (fault === "damaged" && this.discard(file)))) continue;
        if (onDisk) {
          const code = fault === "busy" ? "busy" : "unwritable";
          throw new CarryoverError(code, `Cannot update ${file}: ${errorMessage(error)}.`, { cause: error });
        }
        if (fault === "busy") return withTemporaryCopy(file, work);
        this.memory = openInMemory(fault === "damaged" ? undefined : file);
      }
    }
    this.memory ??= openInMemory();
    return work(this.memory);
  }

  /** Finds the problem with the file that explains `error`. Returns undefined if the file is not the cause. */
  private diagnose(file: string, error: unknown): "replaced" | "busy" | "unwritable" | "damaged" | undefined {
    const { disk } = this;
    if (error instanceof CarryoverError) return !disk && error.code === "unwritable" ? "unwritable" : undefined;
    if (disk && tryStat(file)?.ino !== disk.stats.ino) return "replaced";
    if (isBusy(error)) return "busy";
    if (isUnwritable(error)) return "unwritable";
    if (!disk || error instanceof UnusableCacheError) return "damaged";
    try {
      return disk.index.isIntact() ? undefined : "damaged";
    } catch (failure) {
      return isBusy(failure) || isUnwritable(failure) ? undefined : "damaged";
    }
  }

  private open(file: string, wait: UseOptions["wait"]): TextIndex {
    let stats = tryStat(file);
    // The connection must be reopened if the file was deleted, replaced or truncated.
    if (this.disk && (stats?.ino !== this.disk.stats.ino || stats.size < this.disk.stats.size)) this.closeDisk();
    if (!stats) makeDataFolder({ dataDir: path.dirname(file) });
    const busyMs = wait === "never" ? 0 : wait ? LOCK_WAIT_MS : SHORT_LOCK_WAIT_MS;
    const index = this.disk?.index ?? new TextIndex(openFile(file, busyMs));
    if (this.disk) index.db.exec(`PRAGMA busy_timeout = ${busyMs}`);
    stats ??= fs.statSync(file);
    this.disk = { index, stats };
    index.dropStaleMemos();
    return index;
  }

  private discard(file: string): boolean {
    this.closeDisk();
    // The other cache may contain secrets that an older release missed, and might not be opened for a long time.
    for (const other of CACHE_NAMES.map((name) => path.join(path.dirname(file), `${name}.db`))) {
      if (other !== file && fs.existsSync(other) && isOutdated(other)) tryRemove(other);
    }
    return tryRemove(file);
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

async function withTemporaryCopy<T>(file: string, work: Work<TextIndex, T>): Promise<T> {
  const index = openInMemory(file);
  try {
    return await work(index);
  } finally {
    index.db.close();
  }
}

function tryRemove(file: string): boolean {
  try {
    for (const ending of ["-journal", ""]) fs.rmSync(file + ending, { force: true, recursive: true });
    return true;
  } catch {
    return false;
  }
}

function isOutdated(file: string): boolean {
  try {
    openFile(file, SHORT_LOCK_WAIT_MS).close();
    return false;
  } catch (error) {
    return error instanceof UnusableCacheError;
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
    initialise(db);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Starts as a copy of `file` if that can be read, which is much faster than indexing everything again. */
function openInMemory(file?: string): TextIndex {
  const db = openDatabase(":memory:");
  initialise(db);
  try {
    if (file && fs.existsSync(file)) {
      db.run("ATTACH ? AS disk", file);
      const copy = TABLES.map((table) => `INSERT INTO ${table} SELECT * FROM disk.${table};`);
      if (readFormatVersion(db, "disk") === FORMAT) db.exec(`BEGIN; ${copy.join("")} COMMIT`);
      db.exec("DETACH disk");
    }
    return new TextIndex(db);
  } catch {
    db.close();
    return openInMemory();
  }
}
