import fs from "node:fs";
import path from "node:path";
import { realPath } from "../system/paths.ts";
import { findFoldersWithSlug } from "./folders-by-slug.ts";
import { isInMissingHome, type MachinePaths } from "./machine-paths.ts";
import { findEnvSwitch, findSetting, type Setting, type SettingsFile } from "./settings.ts";
import { exactSlug, pathToSlug } from "./slug.ts";

export interface AutoMemory {
  enabled: boolean;
  /** The source of `enabled`: a settings file, a flag, an environment variable, or `default`. */
  decidedBy: string;
  /** The memory folder, whether or not auto memory is on. */
  dir: string;
  /** The `autoMemoryDirectory` setting that chose the folder, if there is one. */
  chosenBy?: Setting<string>;
  /**
   * Set if an earlier release saved notes in `from`, named after the decomposed (NFD) form of a path, although Claude
   * Code uses `to`, named after the composed form. `dir` stays `from` until `to` has an index.
   */
  decomposed?: { from: string; to: string };
}

/** The part of a workspace that determines its auto memory. */
type Inputs = MachinePaths & { root: string; settings: SettingsFile[]; bare: boolean; safeMode: boolean };
type ConfigPaths = Pick<MachinePaths, "configDir" | "env">;

function decideEnabled({ env, settings, bare, safeMode }: Inputs): Pick<AutoMemory, "enabled" | "decidedBy"> {
  if (safeMode) return { enabled: false, decidedBy: "--safe-mode" };
  const disabled = findEnvSwitch(settings, env, "CLAUDE_CODE_DISABLE_AUTO_MEMORY");
  if (disabled) return { enabled: !disabled.on, decidedBy: disabled.setBy };
  if (bare) return { enabled: false, decidedBy: "--bare" };
  const setting = findSetting(settings, "autoMemoryEnabled", "boolean");
  return { enabled: setting?.value ?? true, decidedBy: setting?.path ?? "default" };
}

/** Resolves the value of `autoMemoryDirectory`. Returns undefined for a value that Claude Code would reject. */
export function resolveMemoryDirSetting(value: string, home: string): string | undefined {
  const underHome = /^~[\\/]/.test(value);
  if (value.includes("\0") || !(underHome || path.isAbsolute(value))) return undefined;
  const dir = path.resolve(underHome ? path.join(home, value.slice(2)) : value);
  const isTooBroad = dir === path.parse(dir).root || (underHome && (dir === home || dir === path.dirname(home)));
  return isTooBroad || isInMissingHome(dir) ? undefined : dir;
}

/** The folder under `<config>/projects`. Pass the project's root for notes, or the working folder for transcripts. */
export function claudeProjectDir({ configDir, env }: ConfigPaths, dir: string): string {
  const named = env.CLAUDE_CONFIG_DIR ? env.CLAUDE_CODE_PROJECT_DIR_NAME : undefined;
  return path.join(configDir, "projects", named && /^[\w-]{1,64}$/.test(named) ? named : pathToSlug(dir));
}

/** The memory folder that Claude Code derives from a project's root. Another project may get the same one. */
export const defaultMemoryDir = (paths: ConfigPaths, root: string): string =>
  path.join(claudeProjectDir(paths, root), "memory");

/** The folder of the notes that every project gets. */
export const globalMemoryDir = ({ configDir }: Pick<MachinePaths, "configDir">): string =>
  path.join(configDir, "memory");

/** Whether the environment deliberately gives every project the same folder. */
export const allProjectsShareFolder = (paths: ConfigPaths): boolean =>
  claudeProjectDir(paths, "a") === claudeProjectDir(paths, "b");

/** The memory folder for a project whose default one is taken. The underscore keeps it apart from every slug. */
export function ownMemoryDir({ configDir }: ConfigPaths, root: string): string {
  // This is FNV-1a, because `node:crypto` is slow to load.
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(root)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return path.join(configDir, "projects", `${exactSlug(root)}_${hash.toString(36)}`, "memory");
}

/** Whether the local settings name this project's own folder. That needs no trust, since no other project uses it. */
export const usesOwnMemoryDir = (workspace: ConfigPaths & { root: string; autoMemory: AutoMemory }): boolean =>
  workspace.autoMemory.chosenBy?.scope === "local" &&
  workspace.autoMemory.dir === ownMemoryDir(workspace, workspace.root);

const hasIndex = (dir: string): boolean => fs.existsSync(path.join(dir, "MEMORY.md"));

function chooseForm(from: string, to: string): Pick<AutoMemory, "dir" | "decomposed"> {
  if (from === to || !hasIndex(from)) return { dir: to };
  // If the disk takes both for one folder, the history knows it by its old name.
  if (realPath(from) === realPath(to)) return { dir: from };
  return { dir: hasIndex(to) ? to : from, decomposed: { from, to } };
}

/** The default folder that earlier releases used, unless another folder with that slug may own it. */
function formerMemoryDir(inputs: Inputs): string {
  const { root, configDir } = inputs;
  const slug = exactSlug(root);
  const isSame = slug === pathToSlug(root) || allProjectsShareFolder(inputs);
  return isSame || findFoldersWithSlug(slug, path.parse(root).root).length > 0
    ? defaultMemoryDir(inputs, root)
    : path.join(configDir, "projects", slug, "memory");
}

export function resolveAutoMemory(inputs: Inputs): AutoMemory {
  const chosenBy = findSetting(inputs.settings, "autoMemoryDirectory", "string");
  const chosen = chosenBy && resolveMemoryDirSetting(chosenBy.value, inputs.home);
  // Claude Code composes the setting on every system.
  if (chosen) return { ...decideEnabled(inputs), ...chooseForm(chosen, chosen.normalize()), chosenBy };
  return { ...decideEnabled(inputs), ...chooseForm(formerMemoryDir(inputs), defaultMemoryDir(inputs, inputs.root)) };
}
