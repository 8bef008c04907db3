// Reports and changes the archive's settings, for `carryover archive`.
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { CarryoverError } from "../system/errors.ts";
import { listFolder, statOf } from "../system/files.ts";
import { dataChange } from "../transcripts/records.ts";
import { ARCHIVE, type ArchiveSettings, archiveDir, type Limit, retentionOf } from "../transcripts/retention.ts";
import type { SessionCache } from "../transcripts/session-cache.ts";
import { readData } from "../workspace/data.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface ArchiveStatus extends ArchiveSettings {
  dir: string;
  sessions: number;
  bytes: number;
  /** The shortest limit that applies. */
  limit: Limit | null;
}

export interface ArchiveChange extends Partial<ArchiveSettings> {
  /** Also delete everything in the archive. */
  clear?: boolean;
}

const listCopyFiles = (workspace: Workspace): string[] =>
  listFolder(archiveDir(workspace)).flatMap(({ name }) => (name.endsWith(".jsonl") ? [name] : []));
const parseSessionId = (name: string): string => name.slice(0, name.lastIndexOf("-"));

export function archiveStatus(workspace: Workspace): ArchiveStatus {
  const { limits, ...settings } = retentionOf(workspace);
  const dir = archiveDir(workspace);
  const names = listCopyFiles(workspace);
  const bytes = names.reduce((total, name) => total + (statOf(dir + path.sep + name)?.size ?? 0), 0);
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
  const retention = retentionOf(workspace, applyChange(readData(workspace, ARCHIVE), change));
  const save = async (): Promise<void> => {
    if (dryRun) return;
    await applyPlan(workspace, () => [dataChange(workspace, ARCHIVE, (current) => applyChange(current, change))]);
  };
  if (!(change.clear || change.keepDays) || listFolder(archiveDir(workspace)).length === 0)
    return save().then((): string[] => []);
  const { withPass } = await import("./session-index.ts");
  const { copiesOf, deleteCopies, expiredOf, forgetCopies, hasOwnTurns } = await import("./archiving.ts");
  // Only reading the transcripts shows which of them still contain everything that is archived.
  return withPass(caches, workspace, { keepExpired: true }, async (pass) => {
    const archived = pass.index.docs().filter(({ copy }) => copy);
    const deleted = change.clear ? archived : await expiredOf(pass, retention, archived);
    const known = new Set(copiesOf(archived));
    const unreadable = change.clear ? listCopyFiles(workspace).filter((name) => !known.has(name)) : [];
    const lost = deleted.filter((source) => !pass.live.has(source.key) || hasOwnTurns(pass, source));
    await save();
    if (!dryRun) {
      await deleteCopies(pass, change.clear ? "all" : copiesOf(deleted));
      forgetCopies(pass, deleted);
    }
    return [...new Set([...lost.map(({ session }) => session), ...unreadable.map(parseSessionId)])];
  });
}
