import path from "node:path";
import { CarryoverError } from "../../system/errors.ts";
import { checkFormatVersion } from "../../workspace/data-folder.ts";
import type { Change } from "../store.ts";
import { inTransaction, type Pool, sqlState } from "./connection.ts";

const FORMAT = 1;

// A namespace's `revision` increases under its lock, so it follows the order of commits. Its `era` changes after each
// deletion, which makes readers fetch a full listing, so a deleted file needs no tombstone row. File contents are
// stored as bytes, because the `text` type cannot contain a NUL. `ending` is the file's `fingerprintBody`.
const SCHEMA = `
  CREATE TABLE carryover_format AS SELECT ${FORMAT} AS version;
  CREATE TABLE carryover_namespaces (
    namespace text COLLATE "C" PRIMARY KEY,
    revision bigint NOT NULL DEFAULT 1,
    era uuid NOT NULL DEFAULT gen_random_uuid());
  CREATE TABLE carryover_files (
    namespace text COLLATE "C" REFERENCES carryover_namespaces ON DELETE CASCADE,
    path text COLLATE "C",
    revision bigint NOT NULL,
    modified timestamptz NOT NULL,
    content bytea NOT NULL,
    ending text COLLATE "C" NOT NULL,
    PRIMARY KEY (namespace, path));
  CREATE INDEX ON carryover_files (namespace, revision);
  CREATE INDEX ON carryover_files (namespace, ending);
  CREATE TABLE carryover_changes (
    namespace text COLLATE "C" REFERENCES carryover_namespaces ON DELETE CASCADE,
    id text COLLATE "C",
    position bigint GENERATED ALWAYS AS IDENTITY,
    folders text[] NOT NULL,
    paths text[] NOT NULL,
    json text NOT NULL,
    PRIMARY KEY (namespace, id));
  CREATE INDEX ON carryover_changes (namespace, position);
  ANALYZE carryover_format`;

const NO_SUCH_TABLE_OR_COLUMN = ["42P01", "42703"];

/** Statements select from `carryover_format`, so without its row they would find nothing and lock nothing. */
export function checkVersion(row: { version: number } | undefined): void {
  if (!row) {
    throw new CarryoverError("unreadable", "The table carryover_format is empty.", {
      hint: `Restore its one row, which this release writes with version ${FORMAT}.`,
    });
  }
  checkFormatVersion("The schema in this database", Number(row.version), FORMAT);
}

/** Converts a path to the form that the tables use, which is the same on every operating system. */
export const pathToKey = (file: string): string =>
  file.slice(path.parse(file).root.length - 1).replaceAll(path.sep, "/");
export const keyToPath = (key: string): string => path.resolve(key);

export const convertPaths = (change: Change, convert: (path: string) => string): Change => ({
  ...change,
  files: change.files.map((diff) => ({ ...diff, folder: convert(diff.folder), path: convert(diff.path) })),
});

const createSchema = (pool: Pool): Promise<void> =>
  inTransaction(pool, async (query) => {
    await query("SELECT pg_advisory_xact_lock(hashtextextended('carryover_format', 0))");
    // A query of the catalogue sees what was committed during the wait. `to_regclass` may answer from a cache.
    const tables = await query(
      "SELECT FROM pg_tables WHERE tablename = 'carryover_format' AND schemaname = ANY (current_schemas(false))",
    );
    if (tables.length === 0) await query(SCHEMA);
    else checkVersion((await query<{ version: number }>("SELECT version FROM carryover_format"))[0]);
  });

/** Runs `work`. If the tables are missing, it creates them and runs `work` again. */
export async function withSchema<T>(pool: Pool, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!NO_SUCH_TABLE_OR_COLUMN.includes(sqlState(error) ?? "")) throw error;
    await createSchema(pool);
    return work();
  }
}
