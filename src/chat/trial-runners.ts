// One run of a trial: through the user's Claude Code, or else through our own chat. Neither may change anything.
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import type { Memory } from "../index.ts";
import { openMemory } from "../memory.ts";
import { hooksFor, readHooks } from "../session/hook-settings.ts";
import { CarryoverError, causeOf } from "../system/errors.ts";
import { MIB, statOf } from "../system/files.ts";
import { clip } from "../system/words.ts";
import { isRepositoryScope } from "../workspace/settings.ts";
import { isTrusted, untrustedError } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { TrialOptions } from "./trial.ts";

const READING_TOOLS = ["Read", "Grep", "Glob"];
/** Other settings can name commands, keys and servers, and `claude -p` obeys them without asking. */
const HARMLESS = ["$schema", "hooks", "disableAllHooks", "model", "claudeMdExcludes", "autoMemoryEnabled"];
const NO_HOOKS = { disableAllHooks: true };

export interface Runner {
  name: "claude" | "chat";
  /** Runs the task with `dir` as an added folder, and returns the answer. */
  run(dir: string, signal: AbortSignal): Promise<string>;
}

const envOf = ({ env }: Workspace) => ({ ...env, CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1" });

async function inArm<T>(workspace: Workspace, dir: string, use: (memory: Memory) => Promise<T>): Promise<T> {
  const { cwd, managedDir } = workspace;
  const memory = await openMemory({
    cwd,
    managedDir,
    env: envOf(workspace),
    addDirs: [dir],
    settings: JSON.stringify(NO_HOOKS),
  });
  return use(memory).finally(memory.close);
}

export const loadsRule = (workspace: Workspace, dir: string): Promise<boolean> =>
  inArm(workspace, dir, async (memory) =>
    (await memory.context()).files.some((file) => path.dirname(file.path) === dir),
  );

function findClaude({ env }: Workspace): string | undefined {
  const dirs = (env.PATH ?? env.Path ?? "").split(path.delimiter).filter((dir) => path.isAbsolute(dir));
  return dirs
    .map((dir) => path.join(dir, process.platform === "win32" ? "claude.exe" : "claude"))
    .find((file) => fs.existsSync(file) && statOf(file)?.isFile());
}

async function checkTrust(memory: Memory): Promise<void> {
  const workspace = memory.workspace();
  const { files, waiting } = await memory.context({ nested: "all" });
  const settings = workspace.settings.find(
    ({ scope, values }) => isRepositoryScope(scope) && Object.keys(values).some((key) => !HARMLESS.includes(key)),
  );
  const file =
    [...files, ...waiting].find(({ untrusted }) => untrusted) ??
    (settings && !isTrusted(workspace, "settings") && settings);
  if (file) throw untrustedError(`Claude Code would obey ${file.path}, and this repository is not trusted.`);
}

function claudeRunner(
  program: string,
  workspace: Workspace,
  scratch: string,
  mayRead: boolean,
  { task, model }: TrialOptions,
): Runner {
  // Claude Code writes in its memory folder unasked, so it gets a copy.
  const { enabled, dir: notes } = workspace.autoMemory;
  const autoMemoryDirectory = path.join(scratch, "memory");
  if (enabled && statOf(notes))
    fs.cpSync(notes, autoMemoryDirectory, {
      recursive: true,
      dereference: true,
      filter: (file) => fs.existsSync(file),
    });
  const args = [
    "-p",
    "--no-session-persistence",
    "--strict-mcp-config",
    "--tools",
    mayRead ? READING_TOOLS.join() : "",
  ];
  args.push("--settings", JSON.stringify({ ...NO_HOOKS, autoMemoryDirectory }), ...(model ? [`--model=${model}`] : []));
  return {
    name: "claude",
    run: (dir, signal) =>
      new Promise((resolve, reject) => {
        const place = { cwd: workspace.cwd, env: envOf(workspace), signal, maxBuffer: 64 * MIB };
        const child = execFile(program, [...args, "--add-dir", dir], place, (error, stdout, stderr) => {
          if (!error) return resolve(stdout.trimEnd());
          const message = signal.aborted
            ? "Interrupted."
            : `claude failed: ${clip(stderr || stdout || causeOf(error), 300)}`;
          reject(
            new CarryoverError(
              "external",
              message,
              signal.aborted ? {} : { hint: "Check that `claude -p hello` works here." },
            ),
          );
        });
        child.stdin?.on("error", () => {}).end(task);
      }),
  };
}

const chatRunner = (workspace: Workspace, mayRead: boolean, { task, model, onProgress }: TrialOptions): Runner => ({
  name: "chat",
  run: (dir, signal) =>
    inArm(workspace, dir, async (memory) => {
      const session = await memory.startSession({ model, transcript: false, readOnly: true, files: mayRead });
      return (await import("./turn.ts")).takeTurn(
        { workspace, session, rules: [], signal, onWarning: onProgress },
        task,
      );
    }),
});

export async function runnerFor(memory: Memory, scratch: string, options: TrialOptions): Promise<Runner> {
  const workspace = memory.workspace();
  // Hooks are off, since they may change files. What one of them guards must then be out of reach.
  const { hooks } = readHooks(workspace);
  const mayRead = READING_TOOLS.every((tool) => hooksFor(hooks, "PreToolUse", tool).length === 0);
  if (!mayRead)
    options.onProgress("A hook guards reading files here and hooks are off in a trial, so the agent reads none.");
  const program = findClaude(workspace);
  if (!program) return chatRunner(workspace, mayRead, options);
  await checkTrust(memory);
  return claudeRunner(program, workspace, scratch, mayRead, options);
}
