// Where the archive is, whether it is on, and how long it may keep a session.
import path from "node:path";
import { DAY } from "../../system/format.ts";
import { type DataFile, readData } from "../../workspace/data-folder.ts";
import { findSetting } from "../../workspace/settings.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export interface ArchiveSettings {
  on: boolean;
  /** Null if the user has set no limit. */
  keepDays: number | null;
}

export const ARCHIVE_FILE: DataFile<ArchiveSettings> = {
  name: "archive.json",
  version: 1,
  empty: { on: false, keepDays: null },
};

export interface RetentionLimit {
  days: number;
  /** `--keep`, or the path of a settings file. */
  setBy: string;
}

export interface Retention extends ArchiveSettings {
  /** Shortest first. */
  limits: RetentionLimit[];
}

export const archiveDir = ({ dataDir }: Pick<Workspace, "dataDir">): string => path.join(dataDir, "archive");
export const copyPath = (workspace: Workspace, name: string): string => path.join(archiveDir(workspace), name);

/** An administrator's `cleanupPeriodDays` limits the archive too. A negative value is invalid and is ignored. */
function readManagedLimit({ settings }: Workspace): RetentionLimit | undefined {
  const files = settings.filter(({ scope }) => scope === "managed");
  const setting = findSetting(files, "cleanupPeriodDays", "number");
  return setting && setting.value >= 0 ? { days: setting.value, setBy: setting.path } : undefined;
}

export function readRetention(workspace: Workspace, settings = readData(workspace, ARCHIVE_FILE)): Retention {
  const managed = readManagedLimit(workspace);
  const limits: RetentionLimit[] = managed ? [managed] : [];
  if (Number(settings.keepDays) > 0) limits.unshift({ days: Number(settings.keepDays), setBy: "--keep" });
  return { ...settings, limits: limits.sort((a, b) => a.days - b.days) };
}

export const isExpired = ({ limits }: Retention, modifiedMs: number): boolean =>
  limits.some(({ days }) => modifiedMs < Date.now() - days * DAY);
