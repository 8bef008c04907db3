// Finds what Claude Code or an editor has changed, by comparing each file with its last known text in the `seen` table.
// That table's `ending` column is the text's `fingerprintBody`.

import path from "node:path";
import { tryOrUndefined } from "../../system/errors.ts";
import { MIB, readBytes } from "../../system/files.ts";
import type { Database } from "../../system/sqlite.ts";
import { isUtf8Text } from "../../system/utf8.ts";
import { fingerprintBody } from "../fingerprint.ts";
import { maskLines } from "../mask.ts";
import type { OutsideEdit } from "../store.ts";
import { listFiles, statFile } from "./listing.ts";

const MAX_TRACKED_BYTES = 4 * MIB;

/** Returns null if the file is missing, and undefined if the history could not mask or restore its text. */
function readExactText(file: string): string | null | undefined {
  const bytes = tryOrUndefined(() => readBytes(file, MAX_TRACKED_BYTES) ?? null);
  return bytes && (isUtf8Text(bytes) ? bytes.toString() : undefined);
}

export const isTracked = (database: Database, folder: string): boolean =>
  database.get("SELECT 1 FROM folders WHERE folder = ?", folder) !== undefined;

/** `text` must be masked. */
export function saveSeenText(database: Database, file: string, text: string | null | undefined, version = ""): void {
  if (typeof text !== "string") database.run("DELETE FROM seen WHERE path = ?", file);
  // The text is stored as JSON, because the driver cuts a string at its first NUL.
  else
    database.run("REPLACE INTO seen VALUES (?, ?, ?, ?)", file, version, fingerprintBody(text), JSON.stringify(text));
}

export const findSameBody = (database: Database, text: string): string[] =>
  database
    .all<{ path: string }>("SELECT path FROM seen WHERE ending = ?", fingerprintBody(text))
    .map((row) => row.path);

export const readMaskedText = async (file: string, text = readExactText(file)): Promise<string | null | undefined> =>
  text && maskLines(text);

/** Returns the lower and upper bounds of the paths inside a folder, for a range query. */
const pathRange = (folder: string): string[] => [
  folder + path.sep,
  folder + String.fromCharCode(path.sep.charCodeAt(0) + 1),
];

/** Returns paths relative to `folder`. One row of JSON is much faster to fetch than thousands of rows. */
export function listSeenNames(database: Database, folder: string): string[] {
  const sql = "SELECT json_group_array(substr(path, length(?1) + 1)) AS json FROM seen WHERE path > ?1 AND path < ?2";
  return JSON.parse(database.get<{ json: string }>(sql, ...pathRange(folder))?.json ?? "[]");
}

function findPossiblyChanged(database: Database, folder: string): string[] {
  const sql = "SELECT path, version FROM seen WHERE path > ? AND path < ?";
  const rows = database.all<{ path: string; version: string }>(sql, ...pathRange(folder));
  const unmatched = new Map(rows.map((row) => [row.path, row.version]));
  const changed = listFiles(folder, ".md").filter((file) => {
    const version = unmatched.get(file.path);
    unmatched.delete(file.path);
    return version !== file.version;
  });
  // A file that exists but is not listed is a symlink that leads out of the folder, so it is not a deletion.
  return [...changed.map((file) => file.path), ...[...unmatched.keys()].filter((file) => readExactText(file) === null)];
}

/** A file with a secret always differs from its masked copy, so the caller must mask it and compare again. */
export function findOutsideEdits(database: Database, folder: string, paths?: string[]): OutsideEdit[] {
  if (!isTracked(database, folder)) return [];
  return (paths ?? findPossiblyChanged(database, folder)).flatMap((file) => {
    const seen = database.get<{ version: string; json: string }>("SELECT version, json FROM seen WHERE path = ?", file);
    const before: string | null = seen ? JSON.parse(seen.json) : null;
    const after = readExactText(file);
    if (after === undefined || after === before) return [];
    const now = statFile(file);
    const at = now?.modified ?? new Date().toISOString();
    return { path: file, before, after, at, version: now?.version ?? `gone ${seen?.version}` };
  });
}
