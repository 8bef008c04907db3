// Facts about sessions that cannot be rebuilt from transcripts, and so are stored outside the cache.
import path from "node:path";
import type { FileChange } from "../changes/plan.ts";
import { readText } from "../system/files.ts";
import { type DataFile, readData, serializeData } from "../workspace/data-folder.ts";
import type { MachinePaths } from "../workspace/machine-paths.ts";

export interface SessionRecords {
  /** The ids of sessions that are never indexed or archived again. */
  purged: string[];
  /** Maps the id of a relinked session to its new project. */
  moved: Record<string, string>;
  /** Maps a worktree's folder to its project, which cannot be looked up once the worktree is removed. */
  worktrees: Record<string, string>;
}

export const RECORDS_FILE: DataFile<SessionRecords> = {
  name: "sessions.json",
  version: 1,
  empty: { purged: [], moved: {}, worktrees: {} },
};

/** Returns the project that `relink` moved the session to, or else the one that it began in. */
export const resolveSessionProject = ({ moved }: SessionRecords, source: { session: string; scope: string }) =>
  Object.hasOwn(moved, source.session) ? (moved[source.session] as string) : source.scope;

/** Plans a change to some fields of a data file. */
export function planDataChange<T extends object>(
  machine: Pick<MachinePaths, "dataDir">,
  data: DataFile<T>,
  change: (current: T) => Partial<T>,
): FileChange {
  const file = path.join(machine.dataDir, data.name);
  const before = readText(file) ?? null;
  const current = readData(machine, data);
  return { path: file, before, after: serializeData(data, { ...current, ...change(current) }) };
}
