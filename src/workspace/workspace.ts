import path from "node:path";
import { CarryoverError } from "../system/errors.ts";
import { realPath } from "../system/paths.ts";
import { type AutoMemory, resolveAutoMemory } from "./auto-memory.ts";
import { type Env, findPlaces, type Places } from "./places.ts";
import { findProject, type Project } from "./project.ts";
import { readSettings, SETTING_SOURCES, type SettingSource, type SettingsFile, switchSetting } from "./settings.ts";

/** Claude Code's launch flags that bear on memory. */
export interface LaunchFlags {
  addDirs?: string[];
  /** A path, or JSON. */
  settings?: string;
  /** Some of `user`, `project` and `local`. */
  settingSources?: string[];
  bare?: boolean;
  safeMode?: boolean;
}

export interface WorkspaceOptions extends LaunchFlags {
  cwd: string;
  env: Env;
  managedDir?: string;
}

/** Where things are and what the settings say, for one working folder at one moment. */
export interface Workspace extends Places, Project {
  cwd: string;
  env: Env;
  addDirs: string[];
  sources: readonly SettingSource[];
  bare: boolean;
  safeMode: boolean;
  /** Lowest precedence first. */
  settings: SettingsFile[];
  autoMemory: AutoMemory;
}

function checkedSource(name: string): SettingSource {
  const source = SETTING_SOURCES.find((known) => known === name);
  if (source) return source;
  throw new CarryoverError("bad-input", `"${name}" is not a setting source.`, { hint: "Use user, project or local." });
}

/** Cheap enough to call for each operation. `cwd` need not exist, so that a project that is gone can be looked up. */
export function openWorkspace(options: WorkspaceOptions): Workspace {
  const { env } = options;
  const cwd = realPath(path.resolve(options.cwd));
  const places = findPlaces(cwd, env, options.managedDir);
  const project = findProject(cwd);
  const sources = options.settingSources?.map(checkedSource) ?? SETTING_SOURCES;
  const settings = readSettings(places, { cwd, root: project.root, sources, flag: options.settings });
  const known = {
    ...places,
    ...project,
    cwd,
    env,
    sources,
    addDirs: (options.addDirs ?? []).map((dir) => path.resolve(cwd, dir)),
    bare: Boolean(options.bare || switchSetting(settings, env, "CLAUDE_CODE_SIMPLE")?.on),
    safeMode: Boolean(options.safeMode || switchSetting(settings, env, "CLAUDE_CODE_SAFE_MODE")?.on),
    settings,
  };
  return { ...known, autoMemory: resolveAutoMemory(known) };
}

/** The workspace of another folder on the same machine. */
export const workspaceAt = ({ cwd, env, managedDir }: Workspace, dir: string): Workspace =>
  openWorkspace({ cwd: path.resolve(cwd, dir), env, managedDir });
