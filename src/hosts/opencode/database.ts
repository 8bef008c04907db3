import { pathToFileURL } from "node:url";
import { statIfExists } from "../../system/files.ts";
import { type Database, openDatabase } from "../../system/sqlite.ts";

const BUSY_MS = 200;
let cached: { stamp: string; database: Database } | undefined;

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
 * Opens OpenCode's database read-only. Even a reader makes SQLite create `-wal` and `-shm` files, so the main file is
 * read alone if there is no write-ahead log or the folder is read-only. The connection is reused until the files
 * change, so use it before the next `await`.
 */
export function openReadOnly(file: string): Database {
  const [main, log] = [statIfExists(file), statIfExists(`${file}-wal`)];
  const stamp = [file, main?.ino, main?.size, main?.mtimeMs, log?.ino].join();
  if (cached?.stamp === stamp) return cached.database;
  cached?.database.close();
  cached = undefined;
  try {
    if (log) cached = { stamp, database: connect(file, "mode=ro") };
  } catch (error) {
    if (!/CANTOPEN|READONLY|unable to open|readonly/.test(String(error))) throw error;
  }
  cached ??= { stamp, database: connect(file, "immutable=1") };
  return cached.database;
}
