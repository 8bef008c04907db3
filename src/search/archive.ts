// The archive as its user sees and sets it.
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
  /** Also delete all that the archive holds. */
  clear?: boolean;
}

const copyNames = (workspace: Workspace): string[] =>
  listFolder(archiveDir(workspace)).flatMap(({ name }) => (name.endsWith(".jsonl") ? [name] : []));
const sessionOfCopy = (name: string): string => name.slice(0, name.lastIndexOf("-"));

export function archiveStatus(workspace: Workspace): ArchiveStatus {
  const { limits, ...settings } = retentionOf(workspace);
  const dir = archiveDir(workspace);
  const names = copyNames(workspace);
  const bytes = names.reduce((total, name) => total + (statOf(dir + path.sep + name)?.size ?? 0), 0);
  const sessions = new Set(names.map(sessionOfCopy)).size;
  return { ...settings, dir, sessions, bytes, limit: limits[0] ?? null };
}

function settingsAfter(current: ArchiveSettings, { on = current.on, keepDays = current.keepDays }: ArchiveChange) {
  if (keepDays === null || (Number.isInteger(keepDays) && keepDays > 0)) return { on, keepDays };
  throw new CarryoverError("bad-input", "The days to keep must be a whole number above 0.");
}

/** Makes the change, unless it is a dry run. Returns the ids of the sessions that lose turns which only the archive had. */
export async function changeArchive(
  caches: SessionCache,
  workspace: Workspace,
  change: ArchiveChange,
  dryRun: boolean,
) {
  const retention = retentionOf(workspace, settingsAfter(readData(workspace, ARCHIVE), change));
  const save = async (): Promise<void> => {
    if (dryRun) return;
    await applyPlan(workspace, () => [dataChange(workspace, ARCHIVE, (current) => settingsAfter(current, change))]);
  };
  if (!(change.clear || change.keepDays) || listFolder(archiveDir(workspace)).length === 0)
    return save().then((): string[] => []);
  const { withPass } = await import("./session-index.ts");
  const { copiesOf, deleteCopies, expiredOf, forgetCopies, hasOwnTurns } = await import("./archiving.ts");
  // Only reading the transcripts shows which of them still contain everything that is archived.
  return withPass(caches, workspace, { keepsExpired: true }, async (pass) => {
    const archived = pass.index.docs().filter(({ copy }) => copy);
    const over = change.clear ? archived : await expiredOf(pass, retention, archived);
    const known = new Set(copiesOf(archived));
    const unreadable = change.clear ? copyNames(workspace).filter((name) => !known.has(name)) : [];
    const lost = over.filter((source) => !pass.live.has(source.key) || hasOwnTurns(pass, source));
    await save();
    if (!dryRun) {
      await deleteCopies(pass, change.clear ? "all" : copiesOf(over));
      forgetCopies(pass, over);
    }
    return [...new Set([...lost.map(({ session }) => session), ...unreadable.map(sessionOfCopy)])];
  });
}
