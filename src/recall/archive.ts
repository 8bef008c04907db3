// The archive as its user sees and sets it.
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { CarryoverError } from "../system/errors.ts";
import { listFolder, statOf } from "../system/files.ts";
import { readData } from "../workspace/data.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Caches } from "./caches.ts";
import { dataChange } from "./records.ts";
import { ARCHIVE, type ArchiveSettings, archiveDir, isExpired, type Limit, retentionOf } from "./retention.ts";

export interface ArchiveStatus extends ArchiveSettings {
  dir: string;
  sessions: number;
  bytes: number;
  /** The shortest limit that applies. */
  limit: Limit | null;
}

export interface ArchiveChange extends Partial<ArchiveSettings> {
  /** Also delete all that the archive holds. */
  clear?: boolean;
}

export function archiveStatus(workspace: Workspace): ArchiveStatus {
  const { limits, ...settings } = retentionOf(workspace);
  const dir = archiveDir(workspace);
  const names = listFolder(dir).flatMap(({ name }) => (name.endsWith(".jsonl") ? [name] : []));
  const bytes = names.reduce((total, name) => total + (statOf(dir + path.sep + name)?.size ?? 0), 0);
  const sessions = new Set(names.map((name) => name.slice(0, name.lastIndexOf("-")))).size;
  return { ...settings, dir, sessions, bytes, limit: limits[0] ?? null };
}

function settingsAfter(current: ArchiveSettings, { on = current.on, keepDays = current.keepDays }: ArchiveChange) {
  if (keepDays === null || (Number.isInteger(keepDays) && keepDays > 0)) return { on, keepDays };
  throw new CarryoverError("bad-input", "The days to keep must be a whole number above 0.");
}

/** Makes the change, unless it is a dry run. Returns the ids of the sessions that it ends: only the archive had them. */
export async function changeArchive(caches: Caches, workspace: Workspace, change: ArchiveChange, dryRun: boolean) {
  const retention = retentionOf(workspace, settingsAfter(readData(workspace, ARCHIVE), change));
  if (!dryRun) {
    await applyPlan(workspace, () => [dataChange(workspace, ARCHIVE, (current) => settingsAfter(current, change))]);
  }
  if (!change.clear && !change.keepDays) return [];
  const [{ runPass, startPass }, { expire }] = await Promise.all([
    import("./session-index.ts"),
    import("./archiving.ts"),
  ]);
  return caches.sessions.use(async (index) => {
    const pass = await runPass(startPass(index, workspace, { headsOnly: true }));
    const over = index
      .docs()
      .filter(
        (source) =>
          source.copy &&
          (change.clear || isExpired(retention, source.modifiedMs, () => index.details(source).configDir)),
      );
    if (!dryRun) await expire(pass, over);
    return [...new Set(over.flatMap(({ key, session }) => (pass.live.has(key) ? [] : [session])))];
  });
}
