// When each host is set to delete a transcript. Codex and OpenCode never do.
import path from "node:path";
import { type GeminiRetention, retentionIn, settingsFiles } from "../hosts/gemini/retention.ts";
import { HOSTS } from "../hosts/index.ts";
import type { Origin, Source } from "../search/source.ts";
import { orNothing } from "../system/errors.ts";
import { readJsonObject } from "../system/files.ts";
import { isRepositoryScope, type SettingsFile, settingOf, userSettingsPath } from "../workspace/settings.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { HOST_DAYS, type Limit } from "./retention.ts";

const daysIn = (files: SettingsFile[]): number | undefined => settingOf(files, "cleanupPeriodDays", "number")?.value;

/** A session that starts in a repository with a shorter period cleans up by that one. */
function claudeCodeDays(workspace: Workspace, project: string, configDir: string): number {
  const own = { ...workspace, env: { ...workspace.env, CLAUDE_CONFIG_DIR: configDir } };
  const files = [".", project].flatMap((dir) => workspaceAt(own, dir).settings);
  const shorter = files.map((file) => (isRepositoryScope(file.scope) && daysIn([file])) || Infinity);
  const periods = [daysIn(files.filter(({ scope }) => !isRepositoryScope(scope))) ?? HOST_DAYS, ...shorter];
  return Math.min(...periods.filter((days) => days >= 0));
}

export const geminiRetention = ({ env }: Workspace, { top, cwd }: Origin): GeminiRetention =>
  retentionIn(settingsFiles(env, path.dirname(top), cwd));

/** Gives the fewest days after which a host may delete a source, by its present settings. */
export function cleanupDaysIn(workspace: Workspace): (source: Source, origin: Origin) => number {
  const known = new Map<string, number>();
  return ({ host, scope }, origin) => {
    if (host !== "claude-code" && host !== "gemini") return Infinity;
    const key = `${origin.top}\n${host === "gemini" ? origin.cwd : scope}`;
    const days =
      known.get(key) ??
      (host === "gemini"
        ? geminiRetention(workspace, origin).days
        : claudeCodeDays(workspace, scope, origin.configDir));
    known.set(key, days);
    return days;
  };
}

/** The user's own period in any host, if it is under the default. Someone who shortened it may not want an archive. */
export function shortUserPeriod(workspace: Workspace): Limit | undefined {
  const geminiFile = path.join(HOSTS.gemini.configDir(workspace), "settings.json");
  const claudeFile = userSettingsPath(workspace);
  // The file is read as written: a period of 0, or one beside a setting that Claude Code rejects, still shows the wish.
  const written = orNothing(() => readJsonObject(claudeFile))?.cleanupPeriodDays;
  const periods = [
    { days: typeof written === "number" ? written : Infinity, setBy: claudeFile },
    { days: retentionIn([geminiFile]).days, setBy: geminiFile },
  ];
  return periods.find(({ days }) => days >= 0 && days < HOST_DAYS);
}
