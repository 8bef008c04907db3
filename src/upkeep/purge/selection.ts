// Selects the sessions and prompts to purge. It uses each session's project, never its transcript's folder.

import fs from "node:fs";
import path from "node:path";
import { CarryoverError, tryOrUndefined } from "../../system/errors.ts";
import { listFolder } from "../../system/files.ts";
import { realPath, resolveFrom } from "../../system/paths.ts";
import { isSamePath } from "../../system/spelling.ts";
import { RECORDS_FILE } from "../../transcripts/records.ts";
import { readData } from "../../workspace/data-folder.ts";
import { findProject } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { findNestedProject, type StoredSession } from "../stored-sessions.ts";
import type { PromptFilter } from "./prompt-history.ts";

export interface Selection {
  /** Null if only one session is purged. */
  root: string | null;
  sessions: StoredSession[];
  isPrompt: PromptFilter;
  /** Whether a folder belongs, or used to belong, to the project. */
  owns(folder: unknown): boolean;
}

export function selectSession(all: StoredSession[], id: string): Selection {
  const exact = all.filter(({ sessionId }) => sessionId === id);
  const sessions = exact.length > 0 || id.length < 8 ? exact : all.filter(({ sessionId }) => sessionId.startsWith(id));
  if (sessions.length === 1)
    return { root: null, sessions, isPrompt: (one) => one.sessionId === sessions[0]?.sessionId, owns: () => false };
  const hint = "Give the id from `carryover sessions`, or at least its first 8 characters.";
  if (sessions.length === 0) throw new CarryoverError("not-found", `There is no session "${id}".`, { hint });
  throw new CarryoverError("bad-input", `${sessions.length} sessions have an id that starts with "${id}".`, { hint });
}

/** A folder that cannot be read counts as being in use. */
const isEmptyOrMissing = (folder: string): boolean => tryOrUndefined(() => listFolder(folder))?.length === 0;

export function selectProject(workspace: Workspace, all: StoredSession[], given = "."): Selection {
  if (given.trim() === "")
    throw new CarryoverError("bad-input", "The path is empty.", { hint: "Name the project's folder." });
  const dir = realPath(resolveFrom(workspace.cwd, given, workspace.home));
  // A missing path is used as it is. Otherwise a typo would select the repository around it.
  const root = fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory() ? findProject(dir).root : dir;

  const isRoot = (project?: string | null): boolean => isSamePath(project ?? "", root);
  const projectBySession = new Map<unknown, string | null>(
    all.map(({ sessionId, project, copies }) => [sessionId, copies.length > 0 ? null : project]),
  );
  const formerProjects = new Map([
    ...Object.entries(readData(workspace, RECORDS_FILE).worktrees),
    ...all.map(({ cwd, project }) => [cwd, project] as const),
  ]);
  const projectAt = (folder: string): string => {
    // If the folder has contents now, they may be unrelated to the sessions that once started there.
    const former = formerProjects.get(folder);
    if (former && isEmptyOrMissing(folder)) return former;
    return findNestedProject(workspace, findProject(folder).root, folder);
  };
  const owned = new Map([[root, true]]);
  const owns = (folder: unknown): boolean => {
    if (typeof folder !== "string" || !path.isAbsolute(folder)) return false;
    if (!owned.has(folder)) owned.set(folder, isRoot(projectAt(folder)));
    return owned.get(folder) === true;
  };
  return {
    root,
    sessions: all.filter(({ project, copies }) => isRoot(project) || copies.some(({ cwd }) => owns(cwd))),
    isPrompt: ({ sessionId, project }) =>
      projectBySession.get(sessionId) ? isRoot(projectBySession.get(sessionId)) : owns(project),
    owns,
  };
}
