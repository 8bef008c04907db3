import path from "node:path";
import { CarryoverError } from "../system/errors.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/** The folders that do not depend on the project. */
export interface MachinePaths {
  env: Env;
  /** With no home in the environment, this is a path under which nothing exists and nothing can be made. */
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

const NOWHERE = process.platform === "win32" ? "\\\\.\\nul" : "/dev/null";
const MANAGED_DIRS: Record<string, string> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export function resolveMachinePaths(cwd: string, env: Env, managedDir?: string): MachinePaths {
  const resolve = (value: string | undefined): string | undefined => (value ? path.resolve(cwd, value) : undefined);
  const named = resolve((process.platform === "win32" && env.USERPROFILE) || env.HOME);
  const home = named ?? NOWHERE;
  const chosenConfig = resolve(env.CLAUDE_CONFIG_DIR);
  return {
    env,
    home,
    hasHome: named !== undefined,
    configDir: chosenConfig ?? path.join(home, ".claude"),
    stateFile: path.join(chosenConfig ?? home, ".claude.json"),
    managedDir:
      resolve(managedDir ?? env.CARRYOVER_MANAGED_DIR) ?? MANAGED_DIRS[process.platform] ?? "/etc/claude-code",
    dataDir: resolve(env.CARRYOVER_HOME) ?? path.join(home, ".carryover"),
  };
}

/** Whether `file` lies in the home folder of an environment that has none. */
export const isInMissingHome = (file: string): boolean => file.startsWith(NOWHERE + path.sep);

export function requireHome(file: string): void {
  if (isInMissingHome(file)) throw new CarryoverError("unwritable", "There is no home folder.", { hint: "Set HOME." });
}

/** An environment variable as a switch; undefined where it says neither. */
export function parseBoolean(value: string | undefined): boolean | undefined {
  const word = value?.trim().toLowerCase() ?? "";
  if (["1", "true", "yes", "on"].includes(word)) return true;
  return ["0", "false", "no", "off"].includes(word) ? false : undefined;
}
