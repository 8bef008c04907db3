import fs from "node:fs";
import path from "node:path";
import { CarryoverError } from "../system/errors.ts";
import { platform } from "../system/platform.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/** The environment, and the paths that do not depend on the project. */
export interface MachinePaths {
  env: Env;
  /** If the environment names no home, this is a placeholder path under which nothing exists or can be created. */
  home: string;
  hasHome: boolean;
  /** Claude Code's folder, `~/.claude`. */
  configDir: string;
  /** Claude Code's own state, `~/.claude.json`. */
  stateFile: string;
  managedDir: string;
  /** carryover's folder, `~/.carryover`. */
  dataDir: string;
}

/** Claude Code uses the composed (NFC) form on every system. A folder in which earlier releases saved notes is kept. */
function composeConfigDir(dir: string): string {
  const composed = dir.normalize();
  return dir !== composed && ["projects", "memory"].some((name) => fs.existsSync(path.join(dir, name)))
    ? dir
    : composed;
}

export function resolveMachinePaths(cwd: string, env: Env, managedDir?: string): MachinePaths {
  const resolve = (value: string | undefined): string | undefined => (value ? path.resolve(cwd, value) : undefined);
  const { homeVariables, nullDevice, managedDirs } = platform();
  const givenHome = resolve(homeVariables.map((name) => env[name]).find(Boolean));
  const home = givenHome ?? nullDevice;
  const chosenConfig = resolve(env.CLAUDE_CONFIG_DIR);
  return {
    env,
    home,
    hasHome: givenHome !== undefined,
    configDir: composeConfigDir(chosenConfig ?? path.join(home, ".claude")),
    stateFile: path.join(chosenConfig ?? home, ".claude.json"),
    managedDir: resolve(managedDir ?? env.CARRYOVER_MANAGED_DIR) ?? managedDirs.claude,
    dataDir: resolve(env.CARRYOVER_HOME) ?? path.join(home, ".carryover"),
  };
}

/** Whether `file` is under the placeholder that is used when the environment names no home folder. */
export const isInMissingHome = (file: string): boolean => file.startsWith(platform().nullDevice + path.sep);

export function requireHome(file: string): void {
  if (isInMissingHome(file)) throw new CarryoverError("unwritable", "There is no home folder.", { hint: "Set HOME." });
}

/** Parses an environment variable. Returns undefined if it means neither on nor off. */
export function parseBoolean(value: string | undefined): boolean | undefined {
  const word = value?.trim().toLowerCase() ?? "";
  if (["1", "true", "yes", "on"].includes(word)) return true;
  return ["0", "false", "no", "off"].includes(word) ? false : undefined;
}
