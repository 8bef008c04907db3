import { CarryoverError, errorCode, errorMessage } from "./errors.ts";

export interface GitOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  input?: string;
  /** 0 waits for ever. */
  timeoutMs?: number;
  /** Whether git may ask on the terminal, unless the user has switched that off. */
  prompt?: boolean;
}

export interface GitRun {
  /** Whether git exited with 0. */
  ok: boolean;
  stdout: string;
  stderr: string;
}

// Inside a git hook, these would point git at the hook's repository instead of at `cwd`.
const REDIRECTS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX)$/;

/** Runs git to its end. Undefined where git is not installed. */
export function runGit(
  args: string[],
  { cwd, env, input, timeoutMs = 60_000, prompt }: GitOptions,
): GitRun | undefined {
  // Loaded here, since every command imports this file and few run git.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const inherited = Object.entries(env).filter(([name]) => !REDIRECTS.test(name));
  // A repository's own configuration can name a program as its file monitor.
  const run = spawnSync("git", ["-c", "core.fsmonitor=false", ...args], {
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
