import path from "node:path";
import { platform } from "../../system/platform.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** The settings files that apply in `cwd`, lowest precedence first. */
export function listSettingsFiles({ env, managedDir }: Workspace, userDir: string, cwd: string | null): string[] {
  // If Claude Code's managed folder is moved, Gemini CLI's moves with it.
  const { claude, gemini } = platform().managedDirs;
  const systemDir = path.resolve(managedDir, path.relative(claude, gemini));
  const system = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || path.join(systemDir, "settings.json");
  const defaults = env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || path.join(path.dirname(system), "system-defaults.json");
  const project = cwd ? [path.join(cwd, ".gemini", "settings.json")] : [];
  return [defaults, path.join(userDir, "settings.json"), ...project, system];
}
