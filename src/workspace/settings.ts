import path from "node:path";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { isObject, type JsonObject, listFolder, parseJsonObject, readJsonObject, valueAt } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { BOOLEAN, OBJECT, STRING, STRINGS, type ValueType } from "../system/value-types.ts";
import { type Env, type MachinePaths, parseBoolean } from "./machine-paths.ts";

export const SETTING_SOURCES = ["user", "project", "local"] as const;
export type SettingSource = (typeof SETTING_SOURCES)[number];
export type SettingsScope = SettingSource | "flag" | "managed";

export interface SettingsFile {
  scope: SettingsScope;
  /** The file's path, or the string "--settings" if that option was given JSON instead of a path. */
  path: string;
  exists: boolean;
  values: JsonObject;
  /** Why the file is ignored. In a managed file, only the values of the wrong type are ignored. */
  error?: string;
}

export interface Setting<T> {
  value: T;
  scope: SettingsScope;
  path: string;
}

interface SettingsOptions {
  cwd: string;
  root: string;
  sources: readonly SettingSource[];
  /** The value of `--settings`: a path or JSON. */
  flag: string | undefined;
}

export const userSettingsPath = ({ configDir }: MachinePaths): string => path.join(configDir, "settings.json");
export const localSettingsPath = (dir: string): string => path.join(dir, ".claude", "settings.local.json");

/** Whether the setting could have come with a cloned repository. */
export const isRepositoryScope = (scope: SettingsScope): boolean => scope === "project" || scope === "local";

/** The types that Claude Code requires for the settings that carryover reads, and for other common settings. */
const SETTING_TYPES: Record<string, ValueType> = {
  autoMemoryEnabled: BOOLEAN,
  autoMemoryDirectory: STRING,
  claudeMd: STRING,
  claudeMdExcludes: STRINGS,
  cleanupPeriodDays: ["a whole number above 0", (value) => Number.isInteger(value) && Number(value) > 0],
  env: OBJECT,
  pluginConfigs: ["an object of objects", (value) => isObject(value) && Object.values(value).every(isObject)],
  alwaysThinkingEnabled: BOOLEAN,
  enabledPlugins: OBJECT,
  includeCoAuthoredBy: BOOLEAN,
  model: STRING,
  outputStyle: STRING,
  permissions: OBJECT,
  "permissions.allow": ["a list", Array.isArray],
  statusLine: OBJECT,
};

function validate(scope: SettingsScope, file: string, values: JsonObject): SettingsFile {
  const wrong = Object.entries(SETTING_TYPES).filter(([key, [, isValid]]) => {
    const value = valueAt(values, ...key.split("."));
    return value !== undefined && !isValid(value);
  });
  if (wrong.length === 0) return { scope, path: file, exists: true, values };
  const error = `In ${file}, ${wrong.map(([key, [expected]]) => `${key} must be ${expected}`).join(" and ")}.`;
  const valid = Object.entries(values).filter(([key]) => scope === "managed" && !wrong.some(([name]) => name === key));
  return { scope, path: file, exists: true, values: Object.fromEntries(valid), error };
}

function readFile(scope: SettingsScope, file: string): SettingsFile {
  try {
    const values = readJsonObject(file);
    return values ? validate(scope, file, values) : { scope, path: file, exists: false, values: {} };
  } catch (error) {
    return { scope, path: file, exists: true, values: {}, error: errorMessage(error) };
  }
}

function readFlag(flag: string, cwd: string): SettingsFile {
  if (flag.trimStart().startsWith("{")) return validate("flag", "--settings", parseJsonObject(flag, "--settings"));
  const file = readFile("flag", path.resolve(cwd, flag));
  if (file.exists) return file;
  throw new CarryoverError("not-found", `There is no settings file ${file.path}.`, { hint: "Give a file, or JSON." });
}

function readManaged(managedDir: string): SettingsFile[] {
  const main = readFile("managed", path.join(managedDir, "managed-settings.json"));
  const dropIns = path.join(managedDir, "managed-settings.d");
  try {
    const names = listFolder(dropIns).flatMap(({ name }) => (/^[^.].*\.json$/.test(name) ? [name] : []));
    return [main, ...names.map((name) => readFile("managed", path.join(dropIns, name)))];
  } catch (error) {
    return [main, { scope: "managed", path: dropIns, exists: true, values: {}, error: errorMessage(error) }];
  }
}

/** Reads every settings file that applies, lowest precedence first. Missing files are listed too. */
export function readSettings(machine: MachinePaths, { cwd, root, sources, flag }: SettingsOptions): SettingsFile[] {
  const projectFile = path.join(cwd, ".claude", "settings.json");
  // If the working folder is the home folder, the project's settings file is the user's.
  const isUserFile = sources.includes("user") && path.dirname(projectFile) === realPath(machine.configDir);
  const files: Record<SettingSource, string[]> = {
    user: [userSettingsPath(machine)],
    project: isUserFile ? [] : [projectFile],
    local: [...new Set([cwd, root])].map(localSettingsPath),
  };
  return [
    ...SETTING_SOURCES.flatMap((scope) =>
      sources.includes(scope) ? files[scope].map((file) => readFile(scope, file)) : [],
    ),
    ...(flag === undefined ? [] : [readFlag(flag, cwd)]),
    ...readManaged(machine.managedDir),
  ];
}

interface TypesByName {
  string: string;
  boolean: boolean;
  number: number;
}

/** Finds the value with the highest precedence. A value of the wrong type is ignored. */
export function findSetting<T extends keyof TypesByName>(
  files: SettingsFile[],
  key: string,
  type: T,
): Setting<TypesByName[T]> | undefined {
  const file = files.findLast(({ values }) => typeof values[key] === type);
  return file && { value: file.values[key] as TypesByName[T], scope: file.scope, path: file.path };
}

/** Finds an environment variable that is set to on or off. The `env` of a settings file overrides the real one. */
export function findEnvSwitch(
  files: SettingsFile[],
  env: Env,
  name: string,
): { on: boolean; setBy: string } | undefined {
  const file = files.findLast(({ values }) => valueAt(values, "env", name) !== undefined);
  const on = parseBoolean(file ? String(valueAt(file.values, "env", name)) : env[name]);
  return on === undefined ? undefined : { on, setBy: file ? `${name} in ${file.path}` : name };
}
