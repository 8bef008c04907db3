// The SQLite driver: Node's own SQLite where it has one, and libsql on older versions. Both read and lock files alike.
import { tryOrUndefined } from "./errors.ts";
import { connectBuiltIn } from "./sqlite/built-in.ts";
import type { Connection, SqlValue } from "./sqlite/connection.ts";
import { connectLibsql } from "./sqlite/libsql.ts";

export type { SqlValue };

export interface Database extends Connection {
  get<Row>(sql: string, ...params: SqlValue[]): Row | undefined;
  /** Runs `work` in a write transaction, and rolls back if it throws. */
  transaction<T>(work: () => T): T;
}

/** `file` is a path, a `file:` URI or `:memory:`. If the database is locked, a statement waits for up to `busyMs`. */
export function openDatabase(file: string, busyMs = 0): Database {
  const connection = connectBuiltIn(file, busyMs) ?? connectLibsql(file, busyMs);
  const { exec, all } = connection;
  return {
    ...connection,
    get: <Row>(sql: string, ...params: SqlValue[]) => all<Row>(sql, ...params)[0],
    transaction(work) {
      exec("BEGIN IMMEDIATE");
      try {
        const result = work();
        exec("COMMIT");
        return result;
      } catch (error) {
        // After some errors, such as a full disk, SQLite has already rolled back.
        tryOrUndefined(() => exec("ROLLBACK"));
        throw error;
      }
    },
  };
}

export const readFormatVersion = (db: Database, schema = "main"): number | undefined =>
  db.get<{ user_version: number }>(`PRAGMA ${schema}.user_version`)?.user_version;
