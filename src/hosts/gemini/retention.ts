// When Gemini CLI deletes its chats: `general.sessionRetention` in its settings.
import path from "node:path";
import { parse } from "jsonc-parser";
import { type JsonObject, textOrEmpty, valueAt } from "../../system/files.ts";
import type { Env } from "../../workspace/places.ts";
import { asObject, asText } from "../reading/values.ts";

const UNIT_DAYS: Record<string, number> = { h: 1 / 24, d: 1, w: 7, m: 30 };
const SYSTEM_DIRS: Record<string, string> = {
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:\\ProgramData\\gemini-cli",
};

export interface GeminiRetention {
  /** Infinity if it never deletes by age. */
  days: number;
  /** It keeps this many of a project's newest chats. */
  maxCount: number;
}

/** The settings files that apply in `cwd`, lowest precedence first. */
export function settingsFiles(env: Env, configDir: string, cwd: string | null): string[] {
  const system =
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ||
    path.join(SYSTEM_DIRS[process.platform] ?? "/etc/gemini-cli", "settings.json");
  const defaults = env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || path.join(path.dirname(system), "system-defaults.json");
  const project = cwd ? [path.join(cwd, ".gemini", "settings.json")] : [];
  return [defaults, path.join(configDir, "settings.json"), ...project, system];
}

export function retentionIn(files: string[]): GeminiRetention {
  const layers = files.map((file) => asObject(valueAt(parse(textOrEmpty(file).trim()), "general", "sessionRetention")));
  const { enabled, maxAge = "30d", maxCount }: JsonObject = Object.assign({}, ...layers);
  if (enabled === false) return { days: Infinity, maxCount: Infinity };
  const [, amount, unit = ""] = /^(\d+)([hdwm])$/.exec(asText(maxAge)) ?? [];
  return { days: Number(amount) * (UNIT_DAYS[unit] ?? 0) || Infinity, maxCount: Number(maxCount) || Infinity };
}
