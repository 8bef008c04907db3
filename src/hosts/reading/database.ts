import { pathToFileURL } from "node:url";
import { readError, statIfExists } from "../../system/files.ts";
import { type Database, openDatabase, type SqlValue } from "../../system/sqlite.ts";

const BUSY_MS = 200;
/** Some hosts have a database for each session, so only the latest few stay open. */
const MAX_CONNECTIONS = 8;
const connections = new Map<string, { stamp: string; database: Database }>();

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
 * Opens a host's database read-only. Even a reader makes SQLite create `-wal` and `-shm` files, so the main file is
 * read alone if there is no write-ahead log or the folder is read-only. The connection is reused until the files
 * change, so use it before the next `await`.
 */
export function openReadOnly(file: string): Database {
  const [main, log] = [statIfExists(file), statIfExists(`${file}-wal`)];
  const stamp = [file, main?.ino, main?.size, main?.mtimeMs, log?.ino].join();
  const cached = connections.get(file);
  if (cached?.stamp === stamp) return cached.database;
  for (const [other, { database }] of connections) {
    if (other !== file && connections.size < MAX_CONNECTIONS) continue;
    database.close();
    connections.delete(other);
  }
  let database: Database | undefined;
  try {
    if (log) database = connect(file, "mode=ro");
  } catch (error) {
    if (!/CANTOPEN|READONLY|unable to open|readonly/.test(String(error))) throw error;
  }
  database ??= connect(file, "mode=ro&immutable=1");
  connections.set(file, { stamp, database });
  return database;
}

export function queryRows<Row>(file: string, sql: string, ...params: SqlValue[]): Row[] {
  try {
    return openReadOnly(file).all<Row>(sql, ...params);
  } catch (cause) {
    throw readError(file, cause, statIfExists(file) ? "unreadable" : "not-found");
  }
}
