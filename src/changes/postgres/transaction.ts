import { changedSinceReadError } from "../../system/errors.ts";
import { isInside } from "../../system/paths.ts";
import { fingerprintBody } from "../fingerprint.ts";
import type { Change, FileChange, StoredFile, Transaction } from "../store.ts";
import type { Query } from "./connection.ts";
import { createReader } from "./reader.ts";
import { convertPaths, keyToPath, pathToKey } from "./schema.ts";

const PUT_FILES = `
  WITH bumped AS (
    INSERT INTO carryover_namespaces AS n (namespace) VALUES ($1) ON CONFLICT (namespace) DO UPDATE
    SET revision = n.revision + 1, era = CASE WHEN cardinality($2::text[]) > 0 THEN excluded.era ELSE n.era END
    RETURNING revision),
  deleted AS (DELETE FROM carryover_files WHERE namespace = $1 AND path = ANY ($2))
  INSERT INTO carryover_files (namespace, path, revision, modified, content, ending)
  SELECT $1, path, revision, coalesce(modified::timestamptz, clock_timestamp()), decode(content, 'base64'), ending
  FROM bumped, unnest($3::text[], $4::text[], $5::text[], $6::text[]) AS file (path, modified, content, ending)
  ON CONFLICT (namespace, path) DO UPDATE
  SET revision = excluded.revision, modified = excluded.modified, content = excluded.content, ending = excluded.ending`;
const SAME_BODY = "SELECT path FROM carryover_files WHERE namespace = $1 AND ending = $2";
const PUT_CHANGE = `
  INSERT INTO carryover_changes (namespace, id, folders, paths, json) VALUES ($1, $2, $3, $4, $5)
  ON CONFLICT (namespace, id) DO UPDATE SET folders = excluded.folders, paths = excluded.paths, json = excluded.json`;
const DROP_CHANGE = "DELETE FROM carryover_changes WHERE namespace = $1 AND id = $2";
const ADD_NAMESPACE = "INSERT INTO carryover_namespaces (namespace) VALUES ($1) ON CONFLICT DO NOTHING";

/** The client behind `query` must have the namespace's lock. */
export function createTransaction(query: Query, namespace: string): Transaction {
  const reader = createReader(query, namespace);
  /** Nobody else can write, so no file is fetched twice. */
  const texts = new Map<string, string | null>();

  async function read(file: string): Promise<string | null> {
    if (!texts.has(file)) texts.set(file, await reader.read(file));
    return texts.get(file) ?? null;
  }

  function cacheText(file: StoredFile | null): StoredFile | null {
    if (file?.text !== undefined) texts.set(file.path, file.text);
    return file;
  }

  async function putFiles(files: FileChange[]): Promise<void> {
    const written = files.flatMap(({ after, ...file }) =>
      after === null ? [] : { ...file, bytes: Buffer.from(after), ending: fingerprintBody(after) },
    );
    await query(
      PUT_FILES,
      namespace,
      files.flatMap(({ path, after }) => (after === null ? pathToKey(path) : [])),
      written.map(({ path }) => pathToKey(path)),
      written.map(({ modified }) => modified ?? null),
      written.map(({ bytes }) => bytes.toString("base64")),
      written.map(({ ending }) => ending),
    );
    for (const { path } of files) texts.delete(path);
  }

  async function putChange(change: Change): Promise<void> {
    const { files } = convertPaths(change, pathToKey);
    const [folders, paths] = [[...new Set(files.map(({ folder }) => folder))], files.map(({ path }) => path)];
    if (files.length === 0) await query(DROP_CHANGE, namespace, change.id);
    else await query(PUT_CHANGE, namespace, change.id, folders, paths, JSON.stringify({ ...change, files }));
  }

  return {
    ...reader,
    read,
    stat: async (file) => (texts.get(file) === null ? null : cacheText(await reader.stat(file))),
    async changes(dir, cursor) {
      const listing = await reader.changes(dir, cursor);
      listing.files.forEach(cacheText);
      return listing;
    },
    async apply(plan, change) {
      const edits = plan.filter(({ before, after }) => before !== after);
      if (edits.length === 0) return [];
      const last = new Map<string, FileChange>();
      for (const file of edits) {
        const earlier = last.get(file.path);
        if ((earlier ? earlier.after : await read(file.path)) !== file.before) throw changedSinceReadError(file.path);
        last.set(file.path, file);
      }
      await putFiles([...last.values()]);
      if (change) await putChange(change);
      return edits.map(({ path, before, after }) => ({ path, before: after, after: before })).reverse();
    },
    async alike(folder, text) {
      const rows = await query<{ path: string }>(SAME_BODY, namespace, fingerprintBody(text));
      return rows.map(({ path }) => keyToPath(path)).filter((file) => isInside(folder, file));
    },
    // Only carryover writes to these tables, so there are no outside edits to record.
    record: async () => {},
    async rewrite(changes) {
      await query(ADD_NAMESPACE, namespace);
      for (const change of changes) await putChange(change);
    },
  };
}
