import path from "node:path";
import { CarryoverError, tryOrUndefined } from "../system/errors.ts";
import { readJsonObject, valueAt } from "../system/files.ts";
import { isInside, realPath } from "../system/paths.ts";
import { usesOwnMemoryDir } from "./auto-memory.ts";
import { type DataFile, readData } from "./data-folder.ts";
import { isGitFile, isInGitFolder } from "./git-files.ts";
import { isRepositoryScope } from "./settings.ts";
import { readOnce, type Workspace } from "./workspace.ts";

/** When each project's root was trusted. */
export const TRUST_FILE: DataFile<{ projects: Record<string, string> }> = {
  name: "trust.json",
  version: 1,
  empty: { projects: {} },
};

/** Claude Code asks about two things: a repository's settings and hooks, and its files from outside. */
const APPROVALS = { settings: "hasTrustDialogAccepted", "outside-files": "hasClaudeMdExternalIncludesApproved" };
export type TrustSubject = keyof typeof APPROVALS;

/** What Claude Code records of a project that it has been started in. Undefined too if its file cannot be read. */
export function readClaudeProjectState(workspace: Workspace, root: string): unknown {
  const state = readOnce(workspace, "state file", () => tryOrUndefined(() => readJsonObject(workspace.stateFile)));
  return valueAt(state, "projects", root.replaceAll(path.sep, "/"));
}

export const isApprovedInClaudeCode = (workspace: Workspace, subject: TrustSubject): boolean =>
  valueAt(readClaudeProjectState(workspace, workspace.root), APPROVALS[subject]) === true;

export function isTrusted(workspace: Workspace, subject: TrustSubject): boolean {
  return (
    Object.hasOwn(readData(workspace, TRUST_FILE).projects, workspace.root) ||
    isApprovedInClaudeCode(workspace, subject)
  );
}

/**
 * Whether a file that the repository provides really lies elsewhere, with no trust given. A file inside `folder` counts
 * as the project's too. Git's files lie elsewhere, and trust opens only the Markdown ones among them.
 */
export function isUntrustedFile(workspace: Workspace, file: string, folder?: string): boolean {
  const { root, checkout, cwd, home } = workspace;
  const real = realPath(file);
  // Git runs no Markdown file, so the usual instruction file costs no git process.
  if (!real.endsWith(".md") && isGitFile(workspace, real)) return true;
  // Under a home folder that is kept in git, every download would count as part of that one project.
  const tops = isInside(root, realPath(home)) ? [cwd] : [root, checkout];
  const isWithin = [...tops, ...(folder ? [realPath(folder)] : [])].some((top) => isInside(top, real));
  return (!isWithin || isInGitFolder(workspace, real)) && !isTrusted(workspace, "outside-files");
}

/** Refuses to write `file`, which the repository provides, unless the `landing` of its links is the project's. */
export function requireInProject(workspace: Workspace, file: string, landing = file): void {
  if (isGitFile(workspace, landing)) {
    throw new CarryoverError("forbidden", `${file} leads to ${landing}, which belongs to git and not to the project.`, {
      hint: "Nothing was written. Replace the link with a file of its own.",
    });
  }
  if (isUntrustedFile(workspace, landing)) throw untrustedError(`${file} links out of the repository.`);
}

/** Whether the repository's own settings chose the memory folder, with no trust given. */
export function isUntrustedMemory(workspace: Workspace): boolean {
  const { chosenBy } = workspace.autoMemory;
  if (!chosenBy || !isRepositoryScope(chosenBy.scope)) return false;
  return !usesOwnMemoryDir(workspace) && !isTrusted(workspace, "settings");
}

export const untrustedError = (message: string): CarryoverError =>
  new CarryoverError("untrusted", message, { hint: "If you trust this repository, run `carryover trust` in it." });
