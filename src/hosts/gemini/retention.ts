// Gemini CLI deletes transcripts according to its `general.sessionRetention` setting.

import path from "node:path";
import { parse } from "jsonc-parser";
import { type JsonObject, readTextOrEmpty, valueAt } from "../../system/files.ts";
import { readOnce } from "../../workspace/workspace.ts";
import { asObject, asText } from "../reading/values.ts";
import { type CleanupRule, type HostRetention, NO_CLEANUP } from "../retention.ts";
import { listSettingsFiles } from "./settings.ts";

const UNIT_DAYS: Record<string, number> = { h: 1 / 24, d: 1, w: 7, m: 30 };

function readCleanupRule(files: string[]): CleanupRule {
  const layers = files.map((file) =>
    asObject(valueAt(parse(readTextOrEmpty(file).trim()), "general", "sessionRetention")),
  );
  const { enabled, maxAge = "30d", maxCount }: JsonObject = Object.assign({}, ...layers);
  if (enabled === false) return NO_CLEANUP;
  const [, amount, unit = ""] = /^(\d+)([hdwm])$/.exec(asText(maxAge)) ?? [];
  return { days: Number(amount) * (UNIT_DAYS[unit] ?? 0) || Infinity, maxCount: Number(maxCount) || Infinity };
}

export const retention: HostRetention = {
  cleanupRule: (workspace, { top, cwd }) =>
    readOnce(workspace, `gemini cleanup\n${top}\n${cwd}`, () =>
      readCleanupRule(listSettingsFiles(workspace, path.dirname(top), cwd)),
    ),
  userPeriod(configDir) {
    const setBy = path.join(configDir, "settings.json");
    return { days: readCleanupRule([setBy]).days, setBy };
  },
};
