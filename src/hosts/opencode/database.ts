import { pathToFileURL } from "node:url";
import { statOf } from "../../system/files.ts";
import { type Database, openDatabase } from "../../system/sqlite.ts";

const BUSY_MS = 200;
let kept: { stamp: string; database: Database } | undefined;

function connect(file: string, mode: string): Database {
  const database = openDatabase(`${pathToFileURL(file)}?${mode}`, BUSY_MS);
  try {
    database.get("SELECT 1 FROM sqlite_master");
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/**
 * OpenCode's database, read-only. Even a reader makes SQLite create its two side files, so where there is no log to
 * read, or the folder is read-only, the main file is read alone. One connection serves until the files change: use
 * it before the next `await`.
 */
export function databaseAt(file: string): Database {
  const [main, log] = [statOf(file), statOf(`${file}-wal`)];
  const stamp = [file, main?.ino, main?.size, main?.mtimeMs, log?.ino].join();
  if (kept?.stamp === stamp) return kept.database;
  kept?.database.close();
  kept = undefined;
  try {
    if (log) kept = { stamp, database: connect(file, "mode=ro") };
  } catch (error) {
    if (!/CANTOPEN|READONLY|unable to open|readonly/.test(String(error))) throw error;
  }
  kept ??= { stamp, database: connect(file, "immutable=1") };
  return kept.database;
}
