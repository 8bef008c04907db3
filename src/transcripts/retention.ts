// How long the archive may keep a session.
import path from "node:path";
import { DAY } from "../system/words.ts";
import { type DataFile, readData } from "../workspace/data.ts";
import { settingOf } from "../workspace/settings.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface ArchiveSettings {
  on: boolean;
  /** Null for no limit of the user's own. */
  keepDays: number | null;
}

export const ARCHIVE: DataFile<ArchiveSettings> = {
  name: "archive.json",
  version: 1,
  empty: { on: false, keepDays: null },
};

export interface Limit {
  days: number;
  /** `--keep`, or a settings file. */
  setBy: string;
}

export interface Retention extends ArchiveSettings {
  /** Shortest first. */
  limits: Limit[];
}

export const archiveDir = ({ dataDir }: Pick<Workspace, "dataDir">): string => path.join(dataDir, "archive");
export const copyPath = (workspace: Workspace, name: string): string => path.join(archiveDir(workspace), name);

/** Claude Code's managed `cleanupPeriodDays`. It refuses a negative number, and a slip must not empty the archive. */
function managedPeriod({ settings }: Workspace): Limit | undefined {
  const files = settings.filter(({ scope }) => scope === "managed");
  const setting = settingOf(files, "cleanupPeriodDays", "number");
  return setting && setting.value >= 0 ? { days: setting.value, setBy: setting.path } : undefined;
}

export function retentionOf(workspace: Workspace, settings = readData(workspace, ARCHIVE)): Retention {
  const managed = managedPeriod(workspace);
  const limits: Limit[] = managed ? [managed] : [];
  if (Number(settings.keepDays) > 0) limits.unshift({ days: Number(settings.keepDays), setBy: "--keep" });
  return { ...settings, limits: limits.sort((a, b) => a.days - b.days) };
}

export const isExpired = ({ limits }: Retention, modifiedMs: number): boolean =>
  limits.some(({ days }) => modifiedMs < Date.now() - days * DAY);
