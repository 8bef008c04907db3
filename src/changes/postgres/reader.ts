// Each read is one statement, so it is consistent. Numbers are fetched as text, because a pool may have custom parsers.
import { maskStoredChanges } from "../mask.ts";
import type { Store, StoredFile, StoreReader } from "../store.ts";
import type { Query } from "./connection.ts";
import { checkVersion, convertPaths, keyToPath, pathToKey } from "./schema.ts";

interface FileRow {
  path: string;
  revision: string;
  ms: string;
  size: string;
  content?: Uint8Array | null;
}

const COLUMNS =
  "path, revision::text, floor(extract(epoch FROM modified) * 1000)::text AS ms, length(content)::text AS size";
/** A small text is fetched with its file's metadata, which saves a round trip for each note. */
const SMALL_TEXT = "CASE WHEN length(content) <= 16384 THEN content END AS content";

const READ = "SELECT content FROM carryover_files WHERE namespace = $1 AND path = $2";
const STAT = `SELECT ${COLUMNS}, ${SMALL_TEXT} FROM carryover_files WHERE namespace = $1 AND path = $2`;
const LIST = `SELECT ${COLUMNS} FROM carryover_files WHERE namespace = $1 AND path > $2 || '/' AND path < $2 || '0'`;
// A restarted server may have been restored or replaced, so its start time is part of the era (see schema.ts).
const CHANGES = `
  SELECT n.era, n.revision::text AS latest, since::text, f.*
  FROM (SELECT era::text || extract(epoch FROM pg_postmaster_start_time()) AS era, revision
        FROM carryover_namespaces WHERE namespace = $1) n
  CROSS JOIN LATERAL (SELECT CASE WHEN n.era = $3 AND n.revision >= $4 THEN $4::bigint ELSE 0 END AS since) s
  LEFT JOIN LATERAL (
    SELECT ${COLUMNS}, ${SMALL_TEXT}
    FROM carryover_files WHERE namespace = $1 AND revision > since
      AND left(path, length($2) + 1) = $2 || '/' AND right(path, 3) = '.md' OFFSET 0) f ON true`;
const HISTORY = `
  SELECT position::text AS place, json FROM carryover_changes
  WHERE namespace = $1 AND $2 = ANY (folders) AND ($3::text IS NULL OR $3 = ANY (paths)) AND ($4::text IS NULL OR id = $4)
  ORDER BY position DESC LIMIT $5`;

const decode = (content: Uint8Array): string => Buffer.from(content).toString();

function toStoredFile({ path, revision, ms, content }: FileRow): StoredFile {
  const modified = new Date(Number(ms)).toISOString();
  return { path: keyToPath(path), version: `${revision}:${ms}`, modified, ...(content && { text: decode(content) }) };
}

/** Sorts the rows by name at each level and drops hidden files, to match the listing of a folder on disk. */
function sortVisible<Row extends FileRow>(dir: string, rows: Row[]): Row[] {
  const start = pathToKey(dir).length;
  return rows
    .filter((row) => row.path && !row.path.includes("/.", start))
    .map((row) => ({ row, order: row.path.replaceAll("/", "\0") }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ row }) => row);
}

export function createReader(query: Query, namespace: string, write?: Store["write"]): StoreReader {
  /** Each query also fetches the schema's version, so that a running process notices an upgrade. */
  async function select<Row>(sql: string, ...values: unknown[]): Promise<Row[]> {
    // No name contains a NUL, and the server would reject the query.
    if (values.some((value) => String(value).includes("\0"))) return [];
    const rows = await query<Row & { version: number; found: unknown }>(
      `SELECT version, r.* FROM carryover_format LEFT JOIN (SELECT 1 AS found, * FROM (${sql}) q) r ON true`,
      namespace,
      ...values,
    );
    checkVersion(rows[0]);
    return rows[0]?.found ? rows : [];
  }

  return {
    async read(file) {
      const [row] = await select<{ content: Uint8Array }>(READ, pathToKey(file));
      return row ? decode(row.content) : null;
    },
    async stat(file) {
      const [row] = await select<FileRow>(STAT, pathToKey(file));
      return row ? toStoredFile(row) : null;
    },
    async list(dir) {
      const rows = await select<FileRow>(LIST, pathToKey(dir));
      return sortVisible(dir, rows).map((row) => ({ ...toStoredFile(row), size: Number(row.size) }));
    },
    async changes(dir, cursor = "") {
      const [, era = "", revision = "0"] = /^(\S+) (\d{1,18})$/.exec(cursor) ?? [];
      type Row = FileRow & { era: string; latest: string; since: string };
      const rows = await select<Row>(CHANGES, pathToKey(dir), era, revision);
      const [head] = rows;
      return {
        files: sortVisible(dir, rows).map(toStoredFile),
        removed: [],
        complete: !head || head.since === "0",
        cursor: head ? `${head.era} ${head.latest}` : "",
      };
    },
    async history(folder, { path, id, limit = -1 } = {}) {
      const maxRows = limit >= 0 && limit < Number.MAX_SAFE_INTEGER ? Math.trunc(limit) : null;
      const filters = [pathToKey(folder), path ? pathToKey(path) : null, id ?? null, maxRows];
      const rows = await select<{ place: string; json: string }>(HISTORY, ...filters);
      rows.sort((a, b) => Number(b.place) - Number(a.place));
      const stored = rows.map(({ json }) => convertPaths(JSON.parse(json), keyToPath));
      return maskStoredChanges(stored, write);
    },
    drift: async () => [],
  };
}
