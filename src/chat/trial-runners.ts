// Runs the task of `carryover try` once, through Claude Code or else `carryover chat`. Neither may change any file.

import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import type { InternalMemory } from "../library/api.ts";
import { openMemory } from "../memory.ts";
import { matchingHooks, readHooks } from "../session/guards/hook-settings.ts";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { MIB, statIfExists } from "../system/files.ts";
import { clip } from "../system/format.ts";
import { findProgram, prepareCommand } from "../system/programs.ts";
import { isRepositoryScope } from "../workspace/settings.ts";
import { isTrusted, untrustedError } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { answerPrompt } from "./agent-loop.ts";
import { interruptedError } from "./api-errors.ts";

const READING_TOOLS = ["Read", "Grep", "Glob"];
/** Other settings can name commands, keys and servers, and `claude -p` obeys them without asking. */
const HARMLESS_SETTINGS = ["$schema", "hooks", "disableAllHooks", "model", "claudeMdExcludes", "autoMemoryEnabled"];
const NO_HOOKS = { disableAllHooks: true };

export interface TrialOptions {
  rule: string;
  task: string;
  patterns: string[];
  runs: number;
  model?: string;
  onProgress(message: string): void;
}

export interface Runner {
  name: "claude" | "chat";
  /** Runs the task with `dir` as an added folder, and returns the answer. */
  run(dir: string, signal: AbortSignal): Promise<string>;
}

const trialEnv = ({ env }: Workspace) => ({ ...env, CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1" });

async function withTrialMemory<T>(workspace: Workspace, dir: string, use: (memory: InternalMemory) => Promise<T>) {
  const { cwd, managedDir } = workspace;
  const settings = JSON.stringify(NO_HOOKS);
  const memory = await openMemory({ cwd, managedDir, env: trialEnv(workspace), addDirs: [dir], settings });
  return use(memory).finally(memory.close);
}

export async function loadsRule(workspace: Workspace, dir: string): Promise<boolean> {
  const { files } = await withTrialMemory(workspace, dir, (memory) => memory.context());
  return files.some((file) => path.dirname(file.path) === dir);
}

async function checkTrust(memory: InternalMemory): Promise<void> {
  const workspace = memory.workspace();
  const { files, waiting } = await memory.context({ nested: "all" });
  const settings = workspace.settings.find(
    ({ scope, values }) =>
      isRepositoryScope(scope) && Object.keys(values).some((key) => !HARMLESS_SETTINGS.includes(key)),
  );
  const file =
    [...files, ...waiting].find(({ untrusted }) => untrusted) ??
    (settings && !isTrusted(workspace, "settings") && settings);
  if (file) throw untrustedError(`Claude Code would obey ${file.path}, and this repository is not trusted.`);
}

async function runClaude(program: string, args: string[], workspace: Workspace, task: string, signal: AbortSignal) {
  const command = prepareCommand(program, args, trialEnv(workspace));
  const options = { ...command.options, cwd: workspace.cwd, signal, maxBuffer: 64 * MIB };
  const running = promisify(execFile)(command.file, command.args, options);
  running.child.stdin?.on("error", () => {}).end(task);
  const { stdout } = await running.catch((error) => {
    if (signal.aborted) throw interruptedError();
    const cause = clip(error.stderr || error.stdout || errorMessage(error), 300);
    throw new CarryoverError("external", `claude failed: ${cause}`, {
      hint: "Check that `claude -p hello` works here.",
    });
  });
  return stdout.trimEnd();
}

function claudeArguments({ autoMemory }: Workspace, scratch: string, mayRead: boolean, model?: string): string[] {
  // Claude Code writes to its memory folder without asking, so it gets a copy.
  const autoMemoryDirectory = path.join(scratch, "memory");
  if (autoMemory.enabled && statIfExists(autoMemory.dir))
    fs.cpSync(autoMemory.dir, autoMemoryDirectory, { recursive: true, dereference: true, filter: fs.existsSync });
  return [
    ...["-p", "--no-session-persistence", "--strict-mcp-config"],
    ...["--tools", mayRead ? READING_TOOLS.join() : ""],
    ...["--settings", JSON.stringify({ ...NO_HOOKS, autoMemoryDirectory })],
    ...(model ? [`--model=${model}`] : []),
  ];
}

export async function chooseRunner(memory: InternalMemory, scratch: string, options: TrialOptions): Promise<Runner> {
  const { task, model, onProgress } = options;
  const workspace = memory.workspace();
  // Hooks are off in a trial, since they may change files. If one of them guards reading, the agent may not read.
  const { hooks } = readHooks(workspace);
  const mayRead = READING_TOOLS.every((tool) => matchingHooks(hooks, "PreToolUse", tool).length === 0);
  if (!mayRead) onProgress("A hook guards reading files here and hooks are off in a trial, so the agent reads none.");
  const program = findProgram("claude", workspace.env);
  if (program) {
    await checkTrust(memory);
    const args = claudeArguments(workspace, scratch, mayRead, model);
    return {
      name: "claude",
      run: (dir, signal) => runClaude(program, [...args, "--add-dir", dir], workspace, task, signal),
    };
  }
  const run: Runner["run"] = (dir, signal) =>
    withTrialMemory(workspace, dir, async (trialMemory) => {
      const session = await trialMemory.startSession({ model, transcript: false, readOnly: true, files: mayRead });
      return answerPrompt({ workspace, session, rules: [], signal, onWarning: onProgress }, task);
    });
  return { name: "chat", run };
}
