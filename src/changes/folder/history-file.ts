// One SQLite file contains the history of every memory folder on this machine. The `seen` table has each note's last
// known text, masked, and a hash of its body (`ending`). Outside edits are found by comparing the files with it.
import path from "node:path";
import { SECRET_RULES_VERSION } from "../../secrets/version.ts";
import { CarryoverError, errorCode, errorMessage } from "../../system/errors.ts";
import { statIfExists } from "../../system/files.ts";
import { type Database, openDatabase, readFormatVersion } from "../../system/sqlite.ts";
import { checkFormatVersion } from "../../workspace/data-folder.ts";
import type { Change, HistoryQuery } from "../store.ts";
import { tryWrite } from "./write-error.ts";

const FORMAT = 1;
const BUSY_MS = 5000;
const SCHEMA = `
  CREATE TABLE changes (seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, json TEXT NOT NULL);
  CREATE TABLE touched (folder TEXT, seq INTEGER, path TEXT, PRIMARY KEY (folder, seq, path)) WITHOUT ROWID;
  CREATE TABLE folders (folder TEXT PRIMARY KEY) WITHOUT ROWID;
  CREATE TABLE seen (path TEXT NOT NULL UNIQUE, version TEXT NOT NULL, ending TEXT NOT NULL, json TEXT NOT NULL);
  CREATE INDEX seen_ending ON seen (ending);
  PRAGMA user_version = ${FORMAT}`;

/** The version of the masking rules is stored in a spare header field, so it needs no new file format. */
export const readMaskingVersion = (database: Database): number =>
  database.get<{ application_id: number }>("PRAGMA application_id")?.application_id || 1;

export const setMaskingVersion = (database: Database, version: number): void =>
  database.exec(`PRAGMA application_id = ${version}`);

export class HistoryFile {
  readonly #file: string;
  #open: { database: Database; inode: number | undefined } | undefined;

  constructor(dataDir: string) {
    this.#file = path.join(dataDir, "history.db");
  }

  #database(): Database {
    // The file may have been removed or restored while this process had it open.
    if (this.#open?.inode !== statIfExists(this.#file)?.ino) this.close();
    if (this.#open) return this.#open.database;
    const database = openDatabase(this.#file, BUSY_MS);
    this.#open = { database, inode: statIfExists(this.#file)?.ino };
    database.exec("PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL");
    return database;
  }

  /** Returns undefined if there is no history yet, and does not create the file. */
  read<T>(query: (database: Database) => T): T | undefined {
    if (!statIfExists(this.#file)) return undefined;
    try {
      const database = this.#database();
      const format = readFormatVersion(database);
      checkFormatVersion(this.#file, format, FORMAT);
      return format ? query(database) : undefined;
    } catch (cause) {
      this.close();
      if (cause instanceof CarryoverError) throw cause;
      const damaged = /CORRUPT|NOTADB/.test(errorCode(cause) ?? "");
      throw new CarryoverError("unreadable", `Cannot read ${this.#file}: ${errorMessage(cause)}.`, {
        hint: damaged ? "Move it aside to start a new history. Your notes are not in it." : undefined,
        cause,
      });
    }
  }

  write(work: (database: Database) => void): void {
    tryWrite(this.#file, () => {
      const database = this.#database();
      database.transaction(() => {
        const format = readFormatVersion(database);
        checkFormatVersion(this.#file, format, FORMAT);
        if (!format) {
          database.exec(SCHEMA);
          setMaskingVersion(database, SECRET_RULES_VERSION);
        }
        work(database);
      });
    });
  }

  /** `secure_delete` blanks a deleted row, but not the old copies left behind when SQLite moves rows between pages. */
  compact(): void {
    tryWrite(this.#file, () => this.#database().exec("PRAGMA temp_store = MEMORY; VACUUM"));
  }

  close(): void {
    this.#open?.database.close();
    this.#open = undefined;
  }
}

export function selectChanges(database: Database, folder: string, { id, path, limit }: HistoryQuery): Change[] {
  const sql = `SELECT json FROM changes WHERE seq IN (
       SELECT DISTINCT seq FROM touched WHERE folder = ?1 AND (?2 IS NULL OR path = ?2)
         AND (?3 IS NULL OR seq = (SELECT seq FROM changes WHERE id = ?3))
       ORDER BY seq DESC LIMIT CAST(?4 AS INTEGER))
     ORDER BY seq DESC`;
  const rows = database.all<{ json: string }>(sql, folder, path ?? null, id ?? null, limit ?? -1);
  return rows.map(({ json }) => JSON.parse(json));
}

/** Adds a change, or replaces the one with the same id in its position. A change with no files is deleted. */
export function putChange(database: Database, change: Change): void {
  const old = database.get<{ seq: number; json: string }>("SELECT seq, json FROM changes WHERE id = ?", change.id);
  if (old) {
    for (const folder of new Set((JSON.parse(old.json) as Change).files.map((diff) => diff.folder))) {
      database.run("DELETE FROM touched WHERE folder = ? AND seq = ?", folder, old.seq);
    }
    database.run("DELETE FROM changes WHERE seq = ?", old.seq);
  }
  if (change.files.length === 0) return;
  const row = [old?.seq ?? null, change.id, JSON.stringify(change)];
  const seq = database.run("INSERT INTO changes VALUES (?, ?, ?)", ...row).lastInsertRowid;
  for (const { folder, path } of change.files) database.run("INSERT INTO touched VALUES (?, ?, ?)", folder, seq, path);
}
