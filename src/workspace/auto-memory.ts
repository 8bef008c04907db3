import path from "node:path";
import { isHomeless } from "./places.ts";
import { type Setting, settingOf, switchSetting } from "./settings.ts";
import { slugOf } from "./slug.ts";
import type { Workspace } from "./workspace.ts";

export interface AutoMemory {
  enabled: boolean;
  /** A settings file, a flag, an environment variable, or `default`. */
  decidedBy: string;
  /** Where the notes lie, whether or not memory is on. */
  dir: string;
  /** The `autoMemoryDirectory` that chose the folder, if one did. */
  chosenBy?: Setting<string>;
}

type Known = Omit<Workspace, "autoMemory">;

function decide({ env, settings, bare, safeMode }: Known): Pick<AutoMemory, "enabled" | "decidedBy"> {
  if (safeMode) return { enabled: false, decidedBy: "--safe-mode" };
  const disabled = switchSetting(settings, env, "CLAUDE_CODE_DISABLE_AUTO_MEMORY");
  if (disabled) return { enabled: !disabled.on, decidedBy: disabled.setBy };
  if (bare) return { enabled: false, decidedBy: "--bare" };
  const setting = settingOf(settings, "autoMemoryEnabled", "boolean");
  return { enabled: setting?.value ?? true, decidedBy: setting?.path ?? "default" };
}

/** The folder that an `autoMemoryDirectory` names, if it is one that Claude Code accepts. */
export function chosenFolder(value: string, home: string): string | undefined {
  const underHome = /^~[\\/]/.test(value);
  if (value.includes("\0") || !(underHome || path.isAbsolute(value))) return undefined;
  const dir = path.resolve(underHome ? path.join(home, value.slice(2)) : value);
  const tooWide = dir === path.parse(dir).root || (underHome && (dir === home || dir === path.dirname(home)));
  return tooWide || isHomeless(dir) ? undefined : dir;
}

/** The folder under `<config>/projects` for a project's root (its notes) or a launch folder (its transcripts). */
export function projectFolder({ configDir, env }: Pick<Workspace, "configDir" | "env">, dir: string): string {
  const named = env.CLAUDE_CONFIG_DIR ? env.CLAUDE_CODE_PROJECT_DIR_NAME : undefined;
  return path.join(configDir, "projects", named && /^[\w-]{1,64}$/.test(named) ? named : slugOf(dir));
}

export function resolveAutoMemory(known: Known): AutoMemory {
  const chosenBy = settingOf(known.settings, "autoMemoryDirectory", "string");
  const chosen = chosenBy && chosenFolder(chosenBy.value, known.home);
  if (chosen) return { ...decide(known), dir: chosen, chosenBy };
  return { ...decide(known), dir: path.join(projectFolder(known, known.root), "memory") };
}
