// Chooses the shell for a hook as Claude Code does. On Windows that is Git Bash if it is installed, or else PowerShell.
import path from "node:path";
import { isFile } from "../../system/files.ts";
import { ancestors } from "../../system/paths.ts";
import { platform } from "../../system/platform.ts";
import { findProgram, readVariable, systemProgram } from "../../system/programs.ts";
import type { Env } from "../../workspace/machine-paths.ts";

/** The `bash` on the PATH may be the one that starts WSL, so this looks in git's own folder. */
function findGitBash(env: Env): string | undefined {
  const git = findProgram("git.exe", env);
  const folders = [...(git ? ancestors(git).slice(2, 4) : []), `${readVariable(env, "PROGRAMFILES")}/Git`];
  const files = [env.CLAUDE_CODE_GIT_BASH_PATH ?? "", ...folders.map((dir) => path.join(dir, "bin/bash.exe"))];
  return files.find((file) => path.isAbsolute(file) && isFile(file));
}

/** Returns the program and arguments that run `command`. `shell` is the hook's field of that name. */
export function shellArgv(command: string, shell: string, env: Env): [string, ...string[]] {
  if (!platform().isWindows) return ["/bin/sh", "-c", command];
  const bash = shell === "powershell" ? undefined : findGitBash(env);
  if (bash) return [bash, "-c", command];
  const powerShell = findProgram("pwsh.exe", env) ?? systemProgram("WindowsPowerShell/v1.0/powershell.exe", env);
  // PowerShell would turn a program's exit code 2, which denies the call, into 1, which does not.
  return [
    powerShell,
    "-NoProfile",
    "-NonInteractive",
    "-Command",
    `${command}\nif ($LASTEXITCODE) { exit $LASTEXITCODE }`,
  ];
}
