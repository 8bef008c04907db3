import path from "node:path";
import { CarryoverError } from "../system/errors.ts";
import { realPath } from "../system/paths.ts";
import { type AutoMemory, resolveAutoMemory } from "./auto-memory.ts";
import { type Env, type MachinePaths, resolveMachinePaths } from "./machine-paths.ts";
import { findProject, type Project } from "./project.ts";
import { findEnvSwitch, readSettings, SETTING_SOURCES, type SettingSource, type SettingsFile } from "./settings.ts";

/** The launch flags of Claude Code that affect memory. */
export interface LaunchFlags {
  addDirs?: string[];
  /** The path of a settings file, or JSON. */
  settings?: string;
  /** Any of `user`, `project` and `local`. */
  settingSources?: string[];
  bare?: boolean;
  safeMode?: boolean;
}

export interface WorkspaceOptions extends LaunchFlags {
  cwd: string;
  env: Env;
  managedDir?: string;
}

/** The paths and settings that apply to one working folder at one moment. */
export interface Workspace extends MachinePaths, Project {
  cwd: string;
  addDirs: string[];
  sources: readonly SettingSource[];
  bare: boolean;
  safeMode: boolean;
  /** Lowest precedence first. */
  settings: SettingsFile[];
  autoMemory: AutoMemory;
}

function parseSource(name: string): SettingSource {
  const source = SETTING_SOURCES.find((known) => known === name);
  if (source) return source;
  throw new CarryoverError("bad-input", `"${name}" is not a setting source.`, { hint: "Use user, project or local." });
}

/** This is cheap enough to call for each operation. `cwd` need not exist, so a deleted project can be looked up. */
export function openWorkspace(options: WorkspaceOptions): Workspace {
  const { env } = options;
  const cwd = realPath(path.resolve(options.cwd));
  const machine = resolveMachinePaths(cwd, env, options.managedDir);
  const project = findProject(cwd);
  const sources = options.settingSources?.map(parseSource) ?? SETTING_SOURCES;
  const settings = readSettings(machine, { cwd, root: project.root, sources, flag: options.settings });
  const resolved = {
    ...machine,
    ...project,
    cwd,
    sources,
    addDirs: (options.addDirs ?? []).map((dir) => path.resolve(cwd, dir)),
    bare: Boolean(options.bare || findEnvSwitch(settings, env, "CLAUDE_CODE_SIMPLE")?.on),
    safeMode: Boolean(options.safeMode || findEnvSwitch(settings, env, "CLAUDE_CODE_SAFE_MODE")?.on),
    settings,
  };
  return { ...resolved, autoMemory: resolveAutoMemory(resolved) };
}

const memos = new WeakMap<Workspace, Map<string, unknown>>();

function getMemo(workspace: Workspace): Map<string, unknown> {
  const memo = memos.get(workspace) ?? new Map<string, unknown>();
  memos.set(workspace, memo);
  return memo;
}

/** Opens the workspace of another folder on the same machine. The two workspaces share the cache of `readOnce`. */
export function workspaceAt(workspace: Workspace, dir: string): Workspace {
  const { cwd, env, managedDir } = workspace;
  const there = openWorkspace({ cwd: path.resolve(cwd, dir), env, managedDir });
  memos.set(there, getMemo(workspace));
  return there;
}

/** Caches a value for the life of a workspace, so that an operation on n projects does not read it n times. */
export function readOnce<T>(workspace: Workspace, key: string, read: () => T): T {
  const memo = getMemo(workspace);
  if (!memo.has(key)) memo.set(key, read());
  return memo.get(key) as T;
}
