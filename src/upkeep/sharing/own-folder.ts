// Points Claude Code at a project's own memory folder, with `autoMemoryDirectory` in `.claude/settings.local.json`.
import { Draft } from "../../changes/draft.ts";
import type { Transaction } from "../../changes/store.ts";
import { resolveWriteTarget } from "../../changes/write-target.ts";
import { detectLineEnd } from "../../markdown/lines.ts";
import { ownFolderHasNotes } from "../../notes/folder.ts";
import { CarryoverError } from "../../system/errors.ts";
import { parseJsonObject } from "../../system/files.ts";
import { runGit } from "../../system/git.ts";
import { defaultMemoryDir, ownMemoryDir } from "../../workspace/auto-memory.ts";
import { localSettingsPath } from "../../workspace/settings.ts";
import { requireInProject } from "../../workspace/trust.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const KEY = "autoMemoryDirectory";

export const hasLeftDefaultFolder = (workspace: Workspace): boolean =>
  workspace.autoMemory.dir !== defaultMemoryDir(workspace, workspace.root) || ownFolderHasNotes(workspace);

/** The setting names a path on this machine, so it must not end up in a commit. */
function requirePrivateFile(workspace: Workspace, file: string): void {
  const refuse = (cause: string, hint: string): never => {
    throw new CarryoverError("conflict", cause, { hint });
  };
  if (resolveWriteTarget(file) !== file)
    refuse(`${file} is behind a symlink.`, "Replace the symlink with a file or folder.");
  requireInProject(workspace, file);
  const error = workspace.settings.find((settings) => settings.path === file)?.error;
  if (error) refuse(error, "Repair it by hand.");
  if (!workspace.inGit) return;
  const git = (...args: string[]): string =>
    runGit([...args, "--", file], { cwd: workspace.root, env: workspace.env })?.stdout ?? "";
  if (git("--literal-pathspecs", "ls-files")) refuse(`Git tracks ${file}.`, "Run `git rm --cached` on it.");
  if (/:\d+:!/.test(git("check-ignore", "--verbose", "--no-index")))
    refuse(`A rule that starts with "!" keeps git from ignoring ${file}.`, "Remove that rule.");
}

/**
 * Drafts what makes git ignore the settings file, and returns the file's new text. The setting gets its own line, so
 * that the diff in the history contains no other setting, which might be an API key.
 */
export async function draftSettingPreparation(draft: Draft, workspace: Workspace): Promise<string> {
  const [{ keepOutOfGit }, { withJsonValue }] = await Promise.all([
    import("../write-instructions.ts"),
    import("../../changes/json-edit.ts"),
  ]);
  const [file, dir] = [localSettingsPath(workspace.root), ownMemoryDir(workspace, workspace.root)];
  requirePrivateFile(workspace, file);
  await keepOutOfGit(draft, { ...workspace, checkout: workspace.root }, file);
  const before = (await draft.read(file)) ?? "";
  const keys = Object.keys(parseJsonObject(before, file));
  let after = withJsonValue(before, [KEY], dir);
  if (keys.length > 0 && !keys.includes(KEY)) {
    const eol = detectLineEnd(before);
    const withLineBreak = before.replace(/^([^{]*\{)(?![ \t]*\r?\n)/, `$1${eol}`);
    await draft.write(file, withLineBreak);
    after = withLineBreak.replace(/^[^{]*\{[^\n]*\n/, (start) => `${start}  "${KEY}": ${JSON.stringify(dir)},${eol}`);
  }
  return after;
}

/** Applies the preparation outside the history, and returns the settings file's new text. */
export async function prepareFolderSetting(transaction: Transaction, workspace: Workspace): Promise<string> {
  const draft = new Draft(transaction);
  const after = await draftSettingPreparation(draft, workspace);
  await transaction.apply(draft.plan());
  return after;
}

/** Writes the setting without recording a change, so that undoing a note does not switch back to the shared folder. */
export async function writeFolderSetting(transaction: Transaction, workspace: Workspace): Promise<void> {
  const [file, after] = [localSettingsPath(workspace.root), await prepareFolderSetting(transaction, workspace)];
  await transaction.apply([{ path: file, before: await transaction.read(file), after }]);
}
