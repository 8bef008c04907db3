// Facts about sessions that cannot be rebuilt from transcripts, and so are stored outside the cache.

import path from "node:path";
import type { FileChange } from "../changes/plan.ts";
import { readText } from "../system/files.ts";
import { createSpeller } from "../system/spelling.ts";
import { type DataFile, readData, serializeData } from "../workspace/data-folder.ts";
import type { MachinePaths } from "../workspace/machine-paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

interface StoredRecords {
  /** The ids of sessions that are never indexed or archived again. */
  purged: string[];
  /** Maps the id of a relinked session to its new project. */
  moved: Record<string, string>;
  /** Maps a worktree's folder to its project, which cannot be looked up once the worktree is removed. */
  worktrees: Record<string, string>;
}

export const RECORDS_FILE: DataFile<StoredRecords> = {
  name: "sessions.json",
  version: 1,
  empty: { purged: [], moved: {}, worktrees: {} },
};

export interface SessionRecords extends StoredRecords {
  /** Gives all spellings of a project's root the same one. For the current project, that is the workspace's. */
  spell(root: string): string;
}

export const readRecords = (workspace: Workspace): SessionRecords => ({
  ...readData(workspace, RECORDS_FILE),
  spell: createSpeller(workspace.root),
});

/** Returns the project that `relink` moved the session to, or else the one that it began in. */
export const resolveSessionProject = ({ moved, spell }: SessionRecords, source: { session: string; scope: string }) =>
  spell(Object.hasOwn(moved, source.session) ? (moved[source.session] as string) : source.scope);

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
