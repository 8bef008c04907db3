// Finds what Claude Code or an editor has changed, by comparing a folder with the `seen` table.

import path from "node:path";
import { tryOrUndefined } from "../../system/errors.ts";
import { MIB, readBytes } from "../../system/files.ts";
import type { Database } from "../../system/sqlite.ts";
import { isUtf8Text } from "../../system/utf8.ts";
import { fingerprintBody } from "../fingerprint.ts";
import { maskLines } from "../mask.ts";
import type { OutsideEdit } from "../store.ts";
import { listFiles, statFile } from "./listing.ts";

const MAX_FOLLOWED = 4 * MIB;

/** Null for a file that is gone, and undefined for one whose text the history could not mask or give back. */
function exactText(file: string): string | null | undefined {
  const bytes = tryOrUndefined(() => readBytes(file, MAX_FOLLOWED) ?? null);
  return bytes && (isUtf8Text(bytes) ? bytes.toString() : undefined);
}

export const isTracked = (database: Database, folder: string): boolean =>
  database.get("SELECT 1 FROM folders WHERE folder = ?", folder) !== undefined;

/** `text` must be masked. */
export function saveSeenText(database: Database, file: string, text: string | null | undefined, version = ""): void {
  if (typeof text !== "string") database.run("DELETE FROM seen WHERE path = ?", file);
  // As JSON, because the driver ends a string at its first NUL.
  else
    database.run("REPLACE INTO seen VALUES (?, ?, ?, ?)", file, version, fingerprintBody(text), JSON.stringify(text));
}

export const findSameBody = (database: Database, text: string): string[] =>
  database
    .all<{ path: string }>("SELECT path FROM seen WHERE ending = ?", fingerprintBody(text))
    .map((row) => row.path);

/** What `seen` is to hold of a file, whose `text` is read from disk unless it is given. */
export const readMaskedText = async (file: string, text = exactText(file)): Promise<string | null | undefined> =>
  text && maskLines(text);

/** The bounds of the paths that lie in a folder. */
const rangeOf = (folder: string): string[] => [
  folder + path.sep,
  folder + String.fromCharCode(path.sep.charCodeAt(0) + 1),
];

/** The paths of the files in `seen`, relative to `folder`. One JSON row is much faster to fetch than thousands of rows. */
export function listSeenNames(database: Database, folder: string): string[] {
  const sql = "SELECT json_group_array(substr(path, length(?1) + 1)) AS json FROM seen WHERE path > ?1 AND path < ?2";
  return JSON.parse(database.get<{ json: string }>(sql, ...rangeOf(folder))?.json ?? "[]");
}

function suspectsIn(database: Database, folder: string): string[] {
  const rows = database.all<{ path: string; version: string }>(
    "SELECT path, version FROM seen WHERE path > ? AND path < ?",
    ...rangeOf(folder),
  );
  const unmatched = new Map(rows.map((row) => [row.path, row.version]));
  const changed = listFiles(folder, ".md").filter((file) => {
    const version = unmatched.get(file.path);
    unmatched.delete(file.path);
    return version !== file.version;
  });
  // What is there but not listed is a link that leads out of the folder, which only a write through it follows.
  return [...changed.map((file) => file.path), ...[...unmatched.keys()].filter((file) => exactText(file) === null)];
}

/** A file that holds a secret differs from its masked copy, and so is among these even if it has not changed. */
export function findOutsideEdits(database: Database, folder: string, paths?: string[]): OutsideEdit[] {
  if (!isTracked(database, folder)) return [];
  return (paths ?? suspectsIn(database, folder)).flatMap((file) => {
    const seen = database.get<{ version: string; json: string }>("SELECT version, json FROM seen WHERE path = ?", file);
    const before: string | null = seen ? JSON.parse(seen.json) : null;
    const after = exactText(file);
    if (after === undefined || after === before) return [];
    const now = statFile(file);
    const at = now?.modified ?? new Date().toISOString();
    return { path: file, before, after, at, version: now?.version ?? `gone ${seen?.version}` };
  });
}
