import { CarryoverError, errorCode, errorMessage } from "./errors.ts";
import { trustedProgram } from "./programs.ts";

export interface GitOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  input?: string;
  /** With 0, there is no timeout. */
  timeoutMs?: number;
  /** Whether git may prompt on the terminal. The user's own `GIT_TERMINAL_PROMPT=0` still applies. */
  prompt?: boolean;
}

export interface GitRun {
  /** Whether git exited with 0. */
  ok: boolean;
  stdout: string;
  stderr: string;
}

// Inside a git hook, these would point git at the hook's repository instead of at `cwd`.
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX)$/;

/** Runs git and waits for it to exit. Returns undefined if git is not installed. */
export function runGit(
  args: string[],
  { cwd, env, input, timeoutMs = 60_000, prompt }: GitOptions,
): GitRun | undefined {
  const git = trustedProgram("git", env);
  if (!git) return undefined;
  // The module is loaded here because every command imports this file, but few run git.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const inherited = Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  // A repository's own configuration could name any program as its file monitor, so that feature is switched off.
  const run = spawnSync(git, ["-c", "core.fsmonitor=false", ...args], {
    cwd,
    env: {
      ...Object.fromEntries(inherited),
      ...(!prompt && { GIT_TERMINAL_PROMPT: "0" }),
      GIT_OPTIONAL_LOCKS: "0",
      LC_ALL: "C",
    },
    input,
    encoding: "utf8",
    timeout: timeoutMs,
    maxBuffer: 1 << 28,
    windowsHide: true,
  });
  if (errorCode(run.error) === "ENOENT") return undefined;
  if (!run.error) return { ok: run.status === 0, stdout: run.stdout, stderr: run.stderr };
  throw new CarryoverError("external", `git ${args[0]} failed: ${errorMessage(run.error)}.`, { cause: run.error });
}
