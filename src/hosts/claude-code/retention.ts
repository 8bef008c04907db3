// Claude Code deletes transcripts according to its `cleanupPeriodDays` setting.
import path from "node:path";
import { tryOrUndefined } from "../../system/errors.ts";
import { readJsonObject } from "../../system/files.ts";
import { findSetting, isRepositoryScope, type SettingsFile } from "../../workspace/settings.ts";
import { readOnce, type Workspace, workspaceAt } from "../../workspace/workspace.ts";
import { DEFAULT_CLEANUP_DAYS, type HostRetention } from "../retention.ts";

const readPeriod = (files: SettingsFile[]) => findSetting(files, "cleanupPeriodDays", "number")?.value;

/** If a session starts in a repository that sets a shorter period, Claude Code's clean-up uses that period. */
function shortestPeriod(workspace: Workspace, project: string, configDir: string): number {
  const original = { ...workspace, env: { ...workspace.env, CLAUDE_CONFIG_DIR: configDir } };
  const files = [".", project].flatMap((dir) => workspaceAt(original, dir).settings);
  const general = readPeriod(files.filter(({ scope }) => !isRepositoryScope(scope))) ?? DEFAULT_CLEANUP_DAYS;
  const perRepository = files.map((file) => (isRepositoryScope(file.scope) && readPeriod([file])) || Infinity);
  return Math.min(...[general, ...perRepository].filter((days) => days >= 0));
}

export const retention: HostRetention = {
  cleanupRule: (workspace, { configDir }, project) =>
    readOnce(workspace, `claude-code cleanup\n${configDir}\n${project}`, () => ({
      days: shortestPeriod(workspace, project, configDir),
      maxCount: Infinity,
    })),
  userPeriod(configDir) {
    const setBy = path.join(configDir, "settings.json");
    // Skip validation: a period of 0, or one in a file that Claude Code rejects, still shows what the user wants.
    const days = tryOrUndefined(() => readJsonObject(setBy))?.cleanupPeriodDays;
    return { days: typeof days === "number" ? days : Infinity, setBy };
  },
};
