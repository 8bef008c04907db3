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

/** After this many days, by default, Claude Code and Gemini CLI delete a transcript. */
export const HOST_DAYS = 30;

export interface Limit {
  days: number;
  /** `--keep`, or a settings file. */
  setBy: string;
  /** A user's setting speaks only for the sessions seen under that folder of Claude Code's. */
  configDir?: string;
}

export interface Retention extends ArchiveSettings {
  /** Shortest first. */
  limits: Limit[];
}

export const archiveDir = ({ dataDir }: Pick<Workspace, "dataDir">): string => path.join(dataDir, "archive");

export function retentionOf(workspace: Workspace, settings = readData(workspace, ARCHIVE)): Retention {
  const [managed, user] = ["managed", "user"].map((wanted) =>
    settingOf(
      workspace.settings.filter(({ scope }) => scope === wanted),
      "cleanupPeriodDays",
      "number",
    ),
  );
  const limits: Limit[] = [];
  if (Number(settings.keepDays) > 0) limits.push({ days: Number(settings.keepDays), setBy: "--keep" });
  // Claude Code refuses a negative number, and a slip must not empty the archive.
  if (managed && managed.value >= 0) limits.push({ days: managed.value, setBy: managed.path });
  if (user && user.value >= 0 && user.value < HOST_DAYS)
    limits.push({ days: user.value, setBy: user.path, configDir: workspace.configDir });
  return { ...settings, limits: limits.sort((a, b) => a.days - b.days) };
}

export function isExpired({ limits }: Retention, modifiedMs: number, configDir: () => string): boolean {
  return limits.some(
    (limit) => modifiedMs < Date.now() - limit.days * DAY && (!limit.configDir || limit.configDir === configDir()),
  );
}
