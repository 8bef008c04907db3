import path from "node:path";
import { CarryoverError, tryOrUndefined } from "../system/errors.ts";
import { readJsonObject, valueAt } from "../system/files.ts";
import { isInside, realPath } from "../system/paths.ts";
import { isSamePath, recordedForm } from "../system/spelling.ts";
import { usesOwnMemoryDir } from "./auto-memory.ts";
import { type DataFile, readData } from "./data-folder.ts";
import { isGitFile, isInGitFolder } from "./git-files.ts";
import { isRepositoryScope } from "./settings.ts";
import { readOnce, type Workspace } from "./workspace.ts";

/** Maps the root of each trusted project to the time when it was trusted. */
export const TRUST_FILE: DataFile<{ projects: Record<string, string> }> = {
  name: "trust.json",
  version: 1,
  empty: { projects: {} },
};

/** Lists the keys under which a project is trusted. On some disks, its root has more than one spelling. */
export const findTrustedSpellings = (workspace: Workspace, root: string): string[] =>
  Object.keys(readData(workspace, TRUST_FILE).projects).filter((key) => isSamePath(key, root));

/** Claude Code asks separately about a repository's settings and hooks, and about files from outside it. */
const APPROVALS = { settings: "hasTrustDialogAccepted", "outside-files": "hasClaudeMdExternalIncludesApproved" };
export type TrustSubject = keyof typeof APPROVALS;

/** Reads a project's entry in `~/.claude.json`. Returns undefined if there is none or the file cannot be read. */
export function readClaudeProjectState(workspace: Workspace, root: string): unknown {
  const state = readOnce(workspace, "state file", () => tryOrUndefined(() => readJsonObject(workspace.stateFile)));
  return valueAt(state, "projects", recordedForm(root).replaceAll(path.sep, "/"));
}

export const isApprovedInClaudeCode = (workspace: Workspace, subject: TrustSubject): boolean =>
  valueAt(readClaudeProjectState(workspace, workspace.root), APPROVALS[subject]) === true;

export function isTrusted(workspace: Workspace, subject: TrustSubject): boolean {
  return findTrustedSpellings(workspace, workspace.root).length > 0 || isApprovedInClaudeCode(workspace, subject);
}

/**
 * Whether a file of an untrusted repository resolves to a path outside the project and outside `folder`. Git's own
 * files count as outside the project. Those that are not Markdown are refused even in a trusted repository.
 * For an instruction file, `folder` is the folder that its instructions belong to, which may be above the project.
 */
export function isUntrustedFile(workspace: Workspace, file: string, folder?: string): boolean {
  const { root, checkout, cwd, home } = workspace;
  const real = realPath(file);
  // Git never runs a Markdown file, so an ordinary instruction file is checked without starting git.
  if (!real.endsWith(".md") && isGitFile(workspace, real)) return true;
  // If the whole home folder is a git repository, every download would otherwise count as part of the project.
  const projectDirs = isInside(root, realPath(home)) ? [cwd] : [root, checkout];
  const isWithin = [...projectDirs, ...(folder ? [realPath(folder)] : [])].some((dir) => isInside(dir, real));
  return (!isWithin || isInGitFolder(workspace, real)) && !isTrusted(workspace, "outside-files");
}

/** Throws unless `target` belongs to the project. It is the path that a write to `file` reaches through symlinks. */
export function requireInProject(workspace: Workspace, file: string, target = file): void {
  if (isGitFile(workspace, target)) {
    throw new CarryoverError("forbidden", `${file} leads to ${target}, which belongs to git and not to the project.`, {
      hint: "Nothing was written. Replace the symlink with a regular file.",
    });
  }
  if (isUntrustedFile(workspace, target)) throw untrustedError(`${file} links out of the repository.`);
}

/** Whether the memory folder was chosen by the settings of a repository that is not trusted. */
export function isUntrustedMemory(workspace: Workspace): boolean {
  const { chosenBy } = workspace.autoMemory;
  if (!chosenBy || !isRepositoryScope(chosenBy.scope)) return false;
  return !usesOwnMemoryDir(workspace) && !isTrusted(workspace, "settings");
}

export const untrustedError = (message: string): CarryoverError =>
  new CarryoverError("untrusted", message, { hint: "If you trust this repository, run `carryover trust` in it." });
