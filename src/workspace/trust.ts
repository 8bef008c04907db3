import { CarryoverError } from "../system/errors.ts";
import { readJsonObject, valueAt } from "../system/files.ts";
import { isInside, realPath } from "../system/paths.ts";
import { type DataFile, readData } from "./data.ts";
import { isRepositoryScope } from "./settings.ts";
import type { Workspace } from "./workspace.ts";

/** When each project's root was trusted. */
export const TRUST: DataFile<{ projects: Record<string, string> }> = {
  name: "trust.json",
  version: 1,
  empty: { projects: {} },
};

/** Claude Code asks about two things: a repository's settings and hooks, and its files from outside. */
const APPROVALS = { settings: "hasTrustDialogAccepted", "outside-files": "hasClaudeMdExternalIncludesApproved" };
export type TrustSubject = keyof typeof APPROVALS;

export function approvedInClaudeCode({ stateFile, root }: Workspace, subject: TrustSubject): boolean {
  const key = process.platform === "win32" ? root.replaceAll("\\", "/") : root;
  try {
    return valueAt(readJsonObject(stateFile), "projects", key, APPROVALS[subject]) === true;
  } catch {
    return false; // What cannot be read approves nothing.
  }
}

export function isTrusted(workspace: Workspace, subject: TrustSubject): boolean {
  return Object.hasOwn(readData(workspace, TRUST).projects, workspace.root) || approvedInClaudeCode(workspace, subject);
}

/** Whether a file that the repository provides really lies elsewhere, with no trust given. */
export function isUntrustedFile(workspace: Workspace, file: string): boolean {
  const { root, checkout, cwd, home } = workspace;
  const real = realPath(file);
  // Under a home folder that is kept in git, every download would count as part of that one project.
  const tops = isInside(root, realPath(home)) ? [cwd] : [root, checkout];
  return !tops.some((top) => isInside(top, real)) && !isTrusted(workspace, "outside-files");
}

/** Whether the repository's own settings chose the memory folder, with no trust given. */
export function isUntrustedMemory(workspace: Workspace): boolean {
  const { chosenBy } = workspace.autoMemory;
  return chosenBy !== undefined && isRepositoryScope(chosenBy.scope) && !isTrusted(workspace, "settings");
}

export const untrustedError = (message: string): CarryoverError =>
  new CarryoverError("untrusted", message, { hint: "If you trust this repository, run `carryover trust` in it." });
