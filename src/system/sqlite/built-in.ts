// `node:sqlite`, which Node has without a flag from 22.13 on.
import { errorCode } from "../errors.ts";
import type { Connection, SqlValue } from "./connection.ts";

interface Statement {
  run(...params: unknown[]): { changes: number; lastInsertRowid: number };
  all(...params: unknown[]): Record<string, unknown>[];
  setReadBigInts(on: boolean): void;
}

interface Sqlite {
  DatabaseSync: new (file: string) => { exec(sql: string): void; prepare(sql: string): Statement; close(): void };
  constants?: object;
}

/** Node gives only the number of an error. These are the names of those that carryover tells apart. */
const ERROR_NAMES: Record<number, string> = {
  3: "PERM",
  5: "BUSY",
  6: "LOCKED",
  8: "READONLY",
  10: "IOERR",
  11: "CORRUPT",
  13: "FULL",
  14: "CANTOPEN",
  26: "NOTADB",
  778: "IOERR_WRITE",
};

let loaded: Sqlite | false | undefined;

/** Some versions warn, while the module loads, that it is experimental. Only that warning is dropped. */
function load(): Sqlite | false {
  const { emitWarning } = process;
  process.emitWarning = (...args: unknown[]) => {
    if (!String(args[0]).startsWith("SQLite is an experimental")) Reflect.apply(emitWarning, process, args);
  };
  try {
    const sqlite = process.getBuiltinModule?.("node:sqlite") as Sqlite | undefined;
    // The unfinished versions that a flag turns on have no `constants`.
    return sqlite?.constants ? sqlite : false;
  } finally {
    process.emitWarning = emitWarning;
  }
}

function withErrorNames<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const { errcode } = error as { errcode?: number };
    if (!errcode) throw error;
    const name = ERROR_NAMES[errcode] ?? ERROR_NAMES[errcode & 0xff] ?? "ERROR";
    throw Object.assign(error as Error, { code: `SQLITE_${name}` });
  }
}

/** Node 22 binds a view of an empty ArrayBuffer as NULL, and refuses `undefined`. */
const toBindable = (value: SqlValue | undefined): SqlValue =>
  value instanceof Uint8Array && value.length === 0 ? new Uint8Array() : (value ?? null);

/** Node refuses to round a large integer, which a host's database may contain. */
function readRows(statement: Statement, params: unknown[]): unknown[] {
  try {
    return statement.all(...params);
  } catch (error) {
    if (errorCode(error) !== "ERR_OUT_OF_RANGE") throw error;
  }
  statement.setReadBigInts(true);
  try {
    const rows = statement.all(...params);
    for (const row of rows) for (const name in row) if (typeof row[name] === "bigint") row[name] = Number(row[name]);
    return rows;
  } finally {
    statement.setReadBigInts(false);
  }
}

/** Returns undefined if this Node cannot open `file`. */
export function connectBuiltIn(file: string, busyMs: number): Connection | undefined {
  loaded ??= load();
  if (!loaded) return undefined;
  const { DatabaseSync } = loaded;
  // The first versions take a URI for a file name. Those with `location`, from 22.16 on, do not.
  if (file.startsWith("file:") && !("location" in DatabaseSync.prototype)) return undefined;
  const database = withErrorNames(() => new DatabaseSync(file));
  database.exec(`PRAGMA busy_timeout = ${busyMs}`);
  const statements = new Map<string, { statement: Statement; numbered: string[] | null }>();
  let isOpen = true;

  function execute<T>(sql: string, values: SqlValue[], work: (statement: Statement, params: unknown[]) => T): T {
    return withErrorNames(() => {
      const prepared = statements.get(sql) ?? { statement: database.prepare(sql), numbered: sql.match(/\?\d+/g) };
      statements.set(sql, prepared);
      // Earlier versions of Node 22 and 24 can bind `?1` only by its name.
      const byName = prepared.numbered?.map((name) => [name, toBindable(values[Number(name.slice(1)) - 1])]);
      return work(prepared.statement, byName ? [Object.fromEntries(byName)] : values.map(toBindable));
    });
  }

  return {
    exec: (sql) => withErrorNames(() => database.exec(sql)),
    run: (sql, ...values) => execute(sql, values, (statement, params) => statement.run(...params)),
    all: <Row>(sql: string, ...values: SqlValue[]) => execute(sql, values, readRows) as Row[],
    close() {
      if (isOpen) database.close();
      isOpen = false;
    },
  };
}
