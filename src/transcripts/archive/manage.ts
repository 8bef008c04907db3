// Reports and changes the archive's settings, for `carryover archive`.
import path from "node:path";
import { applyPlan } from "../../changes/apply.ts";
import { CarryoverError } from "../../system/errors.ts";
import { listFolder, statIfExists } from "../../system/files.ts";
import { readData } from "../../workspace/data-folder.ts";
import { refuseIfAgent } from "../../workspace/started-by-agent.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { planDataChange } from "../records.ts";
import type { SessionCache } from "../session-cache.ts";
import { ARCHIVE_FILE, type ArchiveSettings, archiveDir, type RetentionLimit, readRetention } from "./settings.ts";

export interface ArchiveStatus extends ArchiveSettings {
  dir: string;
  sessions: number;
  bytes: number;
  /** The shortest limit that applies. */
  limit: RetentionLimit | null;
}

export interface ArchiveChange extends Partial<ArchiveSettings> {
  /** Also delete everything in the archive. */
  clear?: boolean;
}

const listCopyFiles = (workspace: Workspace): string[] =>
  listFolder(archiveDir(workspace)).flatMap(({ name }) => (name.endsWith(".jsonl") ? [name] : []));
const parseSessionId = (name: string): string => name.slice(0, name.lastIndexOf("-"));

export function readArchiveStatus(workspace: Workspace): ArchiveStatus {
  const { limits, ...settings } = readRetention(workspace);
  const dir = archiveDir(workspace);
  const names = listCopyFiles(workspace);
  const bytes = names.reduce((total, name) => total + (statIfExists(dir + path.sep + name)?.size ?? 0), 0);
  const sessions = new Set(names.map(parseSessionId)).size;
  return { ...settings, dir, sessions, bytes, limit: limits[0] ?? null };
}

function applyChange(current: ArchiveSettings, { on = current.on, keepDays = current.keepDays }: ArchiveChange) {
  if (keepDays === null || (Number.isInteger(keepDays) && keepDays > 0)) return { on, keepDays };
  throw new CarryoverError("bad-input", "The number of days to keep must be a whole number above 0.");
}

/** Returns the ids of the sessions that lose turns for good, because only the archive had them. */
export async function changeArchive(
  caches: SessionCache,
  workspace: Workspace,
  change: ArchiveChange,
  dryRun: boolean,
) {
  const retention = readRetention(workspace, applyChange(readData(workspace, ARCHIVE_FILE), change));
  const plan = () => [planDataChange(workspace, ARCHIVE_FILE, (current) => applyChange(current, change))];
  if (!(change.clear || change.keepDays) || listFolder(archiveDir(workspace)).length === 0) {
    if (!dryRun) await applyPlan(workspace, plan);
    return [];
  }
  const { withPass } = await import("../indexing/run.ts");
  const { deleteCopies, findExpiredSources, removeCopiesFromCache, mayHaveArchiveOnlyTurns } = await import(
    "./delete.ts"
  );
  // Only reading the transcripts shows which of them still contain everything that is archived.
  return withPass(caches, workspace, { keepExpired: true }, async (pass) => {
    const archived = pass.index.docs().filter(({ copy }) => copy);
    const deleted = change.clear ? archived : await findExpiredSources(pass, retention, archived);
    const known = new Set(archived.map(({ copy }) => copy));
    const unreadable = change.clear ? listCopyFiles(workspace).filter((name) => !known.has(name)) : [];
    const lost = deleted.filter((source) => !pass.live.has(source.key) || mayHaveArchiveOnlyTurns(pass, source));
    const ids = [...new Set([...lost.map(({ session }) => session), ...unreadable.map(parseSessionId)])];
    if (!dryRun) {
      if (ids.length > 0) refuseIfAgent(workspace.env, change.clear ? "archive clear" : "archive --keep");
      await applyPlan(workspace, plan);
      await deleteCopies(pass, change.clear ? "all" : deleted.flatMap(({ copy }) => copy ?? []));
      removeCopiesFromCache(pass, deleted);
    }
    return ids;
  });
}
