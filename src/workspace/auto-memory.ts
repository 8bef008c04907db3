import path from "node:path";
import { isInMissingHome, type MachinePaths } from "./machine-paths.ts";
import { findEnvSwitch, findSetting, type Setting, type SettingsFile } from "./settings.ts";
import { pathToSlug } from "./slug.ts";

export interface AutoMemory {
  enabled: boolean;
  /** A settings file, a flag, an environment variable, or `default`. */
  decidedBy: string;
  /** Where the notes lie, whether or not memory is on. */
  dir: string;
  /** The `autoMemoryDirectory` that chose the folder, if one did. */
  chosenBy?: Setting<string>;
}

/** The part of a workspace that determines its auto memory. */
type Inputs = MachinePaths & { root: string; settings: SettingsFile[]; bare: boolean; safeMode: boolean };
type Where = Pick<MachinePaths, "configDir" | "env">;

function decide({ env, settings, bare, safeMode }: Inputs): Pick<AutoMemory, "enabled" | "decidedBy"> {
  if (safeMode) return { enabled: false, decidedBy: "--safe-mode" };
  const disabled = findEnvSwitch(settings, env, "CLAUDE_CODE_DISABLE_AUTO_MEMORY");
  if (disabled) return { enabled: !disabled.on, decidedBy: disabled.setBy };
  if (bare) return { enabled: false, decidedBy: "--bare" };
  const setting = findSetting(settings, "autoMemoryEnabled", "boolean");
  return { enabled: setting?.value ?? true, decidedBy: setting?.path ?? "default" };
}

/** The folder that an `autoMemoryDirectory` names, if it is one that Claude Code accepts. */
export function resolveMemoryDirSetting(value: string, home: string): string | undefined {
  const underHome = /^~[\\/]/.test(value);
  if (value.includes("\0") || !(underHome || path.isAbsolute(value))) return undefined;
  const dir = path.resolve(underHome ? path.join(home, value.slice(2)) : value);
  const tooWide = dir === path.parse(dir).root || (underHome && (dir === home || dir === path.dirname(home)));
  return tooWide || isInMissingHome(dir) ? undefined : dir;
}

/** The folder under `<config>/projects` for a project's root (its notes) or a launch folder (its transcripts). */
export function claudeProjectDir({ configDir, env }: Where, dir: string): string {
  const named = env.CLAUDE_CONFIG_DIR ? env.CLAUDE_CODE_PROJECT_DIR_NAME : undefined;
  return path.join(configDir, "projects", named && /^[\w-]{1,64}$/.test(named) ? named : pathToSlug(dir));
}

/** The memory folder that Claude Code derives from a project's root. Another project may get the same one. */
export const defaultMemoryDir = (where: Where, root: string): string =>
  path.join(claudeProjectDir(where, root), "memory");

/** Whether the environment gives every project one folder, which they then share on purpose. */
export const allProjectsShareFolder = (where: Where): boolean =>
  claudeProjectDir(where, "a") === claudeProjectDir(where, "b");

/** The memory folder for a project whose default one is taken. No slug has an underscore, so it is no default folder. */
export function ownMemoryDir({ configDir }: Where, root: string): string {
  // FNV-1a, because `node:crypto` is slow to load.
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(root)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return path.join(configDir, "projects", `${pathToSlug(root)}_${hash.toString(36)}`, "memory");
}

/** Whether the local settings name this project's own folder. That value needs no trust: no other project uses it. */
export const usesOwnMemoryDir = (workspace: Where & { root: string; autoMemory: AutoMemory }): boolean =>
  workspace.autoMemory.chosenBy?.scope === "local" &&
  workspace.autoMemory.dir === ownMemoryDir(workspace, workspace.root);

export function resolveAutoMemory(inputs: Inputs): AutoMemory {
  const chosenBy = findSetting(inputs.settings, "autoMemoryDirectory", "string");
  const chosen = chosenBy && resolveMemoryDirSetting(chosenBy.value, inputs.home);
  if (chosen) return { ...decide(inputs), dir: chosen, chosenBy };
  return { ...decide(inputs), dir: defaultMemoryDir(inputs, inputs.root) };
}
