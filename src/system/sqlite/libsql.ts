// libsql, for a Node without SQLite. This calls its native binding directly, because the package's own wrapper takes
// longer to choose a binding than a search takes. That is why package.json pins libsql to one version.
import fs from "node:fs";
import { createRequire } from "node:module";
import { CarryoverError } from "../errors.ts";
import type { Connection, SqlValue } from "./connection.ts";

type Handle = object;

interface Binding {
  databaseOpen(file: string, token: "", cipher: "aes256cbc", key: "", timeout: number, remoteKey: ""): Handle;
  databaseExecSync(this: Handle, sql: string): void;
  databasePrepareSync(this: Handle, sql: string): Handle;
  databaseClose(this: Handle): void;
  statementRun(this: Handle, params: SqlValue[]): { changes: number; lastInsertRowid: number };
  statementRowsSync(this: Handle, params: SqlValue[]): Handle;
  rowsNext(this: Handle, batch: unknown[]): void;
}

const ABI_SUFFIXES: Record<string, string[]> = {
  linux: ["-gnu", "-musl", "-gnueabihf", "-musleabihf"],
  win32: ["-msvc"],
};
const ROWS_PER_BATCH = 100;
let loaded: Binding | undefined;

/** `resolve` would load Node's resolver of ES modules, which takes longer than opening a database does. */
function findLibsql(): string {
  const { resolve } = createRequire(import.meta.url);
  const files = resolve.paths("libsql")?.map((dir) => `${dir}/libsql/package.json`);
  const found = files?.find((file) => fs.existsSync(file));
  return found ? fs.realpathSync.native(found) : resolve("libsql");
}

function loadBinding(): Binding {
  const target = `${process.platform}-${process.arch}`;
  let cause: unknown;
  for (const suffix of ABI_SUFFIXES[process.platform] ?? [""]) {
    try {
      return createRequire(findLibsql())(`@libsql/${target}${suffix}`);
    } catch (error) {
      cause ??= error;
    }
  }
  const message = `Node ${process.versions.node} needs the package libsql for SQLite, and no build of it for ${target} could be loaded.`;
  throw new CarryoverError("external", message, {
    hint: "Use Node 22.16 or later, or install carryover again with its optional dependencies.",
    cause,
  });
}

export function connectLibsql(file: string, busyMs: number): Connection {
  loaded ??= loadBinding();
  const binding = loaded;
  const database = binding.databaseOpen(file, "", "aes256cbc", "", busyMs, "");
  const statements = new Map<string, Handle>();

  function prepared(sql: string): Handle {
    const statement = statements.get(sql) ?? binding.databasePrepareSync.call(database, sql);
    statements.set(sql, statement);
    return statement;
  }

  function all<Row>(sql: string, ...params: SqlValue[]): Row[] {
    const cursor = binding.statementRowsSync.call(prepared(sql), params);
    const rows: Row[] = [];
    for (;;) {
      const batch = new Array<Record<string, unknown> | undefined>(ROWS_PER_BATCH);
      binding.rowsNext.call(cursor, batch);
      for (const row of batch) {
        if (!row) return rows;
        for (const name in row) if (row[name] instanceof ArrayBuffer) row[name] = new Uint8Array(row[name]);
        rows.push(row as Row);
      }
    }
  }

  return {
    exec: (sql) => binding.databaseExecSync.call(database, sql),
    all,
    run: (sql, ...params) => binding.statementRun.call(prepared(sql), params),
    close() {
      statements.clear();
      binding.databaseClose.call(database);
    },
  };
}
