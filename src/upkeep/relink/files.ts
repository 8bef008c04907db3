// Finds the sessions of a moved project, and moves what a plan cannot: transcripts, and files that are not Markdown.

import fs from "node:fs";
import path from "node:path";
import { HOSTS } from "../../hosts/index.ts";
import { findHostFolders } from "../../hosts/memory-folders.ts";
import { unwritableError } from "../../system/errors.ts";
import { lstatIfExists, renameFile } from "../../system/files.ts";
import { isInside } from "../../system/paths.ts";
import { isSamePath } from "../../system/spelling.ts";
import { claudeProjectDir } from "../../workspace/auto-memory.ts";
import { findProject } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Left } from "../deletion.ts";
import { findNestedProject, type StoredSession } from "../stored-sessions.ts";
import { movedPath, type PathMove } from "./notes.ts";

/** Once the old path is gone, each of its subfolders looks like a project. The new location shows which really are. */
export function findMovedSessions(workspace: Workspace, all: StoredSession[], [from, to]: PathMove): StoredSession[] {
  return all.filter(({ project }) => {
    if (isSamePath(project ?? "", from)) return true;
    if (!project || !isInside(from, project) || findNestedProject(workspace, from, project) !== from) return false;
    return findProject(movedPath(project, [from, to])).root === to;
  });
}

/** A host finds its own notes by the project's path, and carryover never changes them. */
export async function findNotesLeftInHosts(workspace: Workspace, [from, to]: PathMove): Promise<Left[]> {
  const inUse = new Set((await findHostFolders(workspace, [to])).map(({ dir }) => dir));
  return (await findHostFolders(workspace, [from]))
    .filter(({ dir }) => !inUse.has(dir))
    .map(({ dir, host }) => ({ path: dir, reason: `it is ${HOSTS[host].label}'s own memory, for the old path` }));
}

/** Returns the new folder for a transcript. After an earlier move, its current folder no longer matches its `cwd`. */
function newFolder(workspace: Workspace, file: string, cwd: string, roots: PathMove): string {
  const folderFor = (project: string): string => claudeProjectDir(workspace, project);
  const [dir, from, to] = [path.dirname(file), folderFor(roots[0]), folderFor(roots[1])];
  if (dir === folderFor(cwd) && dir !== from) return folderFor(movedPath(cwd, roots));
  return `${dir}-`.startsWith(`${from}-`) ? to + dir.slice(from.length) : dir;
}

/** Transcripts must move, because Claude Code only offers to resume those in the folder for its current path. */
export function planTranscriptMoves(workspace: Workspace, sessions: StoredSession[], roots: PathMove): PathMove[] {
  const top = path.join(workspace.configDir, "projects");
  return sessions.flatMap(({ host, cwd, transcripts }) => {
    if (host !== "claude-code" || !cwd) return [];
    return transcripts
      .filter((file) => path.dirname(path.dirname(file)) === top)
      .flatMap((file) => [file.replace(/\.jsonl$/, ""), file])
      .filter((file) => !/^(memory|\.*)$/.test(path.basename(file)) && !file.endsWith(path.sep) && fs.existsSync(file))
      .map((file): PathMove => [file, path.join(newFolder(workspace, file, cwd, roots), path.basename(file))])
      .filter(([from, to]) => from !== to);
  });
}

/** Returns the files that stay because their destination exists. A missing file was moved by an earlier run. */
export function moveFiles(moves: PathMove[]): Left[] {
  return moves.flatMap(([from, to]) => {
    if (!lstatIfExists(from)) return [];
    if (lstatIfExists(to)) return { path: from, reason: `${to} already exists` };
    try {
      fs.mkdirSync(path.dirname(to), { recursive: true });
      renameFile(from, to);
      return [];
    } catch (cause) {
      throw unwritableError(
        `move ${from}`,
        cause,
        "The notes and sessions now belong to this project. Fix the problem and run the same command again, or move the file by hand.",
      );
    }
  });
}
