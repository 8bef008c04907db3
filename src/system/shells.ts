// Runs command lines in each system's shells.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { isFile } from "./files.ts";
import { ancestors } from "./paths.ts";
import { platform } from "./platform.ts";
import { type Env, findProgram, readVariable, SKIP_WORKING_FOLDER, systemProgram } from "./programs.ts";

/** The `bash` on the PATH may be the one that starts WSL, so this looks in git's own folder. */
function findGitBash(env: Env): string | undefined {
  const git = findProgram("git.exe", env);
  const folders = [...(git ? ancestors(git).slice(2, 4) : []), `${readVariable(env, "PROGRAMFILES")}/Git`];
  const files = [env.CLAUDE_CODE_GIT_BASH_PATH ?? "", ...folders.map((dir) => path.join(dir, "bin/bash.exe"))];
  return files.find((file) => path.isAbsolute(file) && isFile(file));
}

/**
 * Returns the program and arguments that run a hook's `command` in the shell that Claude Code would choose. On Windows
 * that is Git Bash, unless it is not installed or `shell`, the hook's field of that name, asks for PowerShell.
 */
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

/** The options of `spawn` that let `killTree` find the child's own children. */
export const killableAsTree = () => ({ detached: !platform().isWindows });

export function killTree(pid: number, env: Env): void {
  if (!platform().isWindows) process.kill(-pid, "SIGKILL");
  else spawnSync(systemProgram("taskkill.exe", env), ["/pid", `${pid}`, "/t", "/f"], { windowsHide: true });
}

/** Runs a command line such as `code --wait` on a file, in this terminal, and returns whether it succeeded. */
export function runOnFile(command: string, file: string, env: Env): boolean {
  const { isWindows } = platform();
  // A path such as C:\Program Files\… is often set without quotes.
  const start = isWindows && path.isAbsolute(command) && isFile(command) ? `"${command}"` : command;
  // The file's path goes in a variable so that the shell never parses it.
  const { status } = spawnSync(`${start} "${isWindows ? "%CARRYOVER_FILE%" : "$CARRYOVER_FILE"}"`, {
    shell: true,
    stdio: "inherit",
    env: { ...env, ...(isWindows && SKIP_WORKING_FOLDER), CARRYOVER_FILE: file },
  });
  return status === 0;
}
