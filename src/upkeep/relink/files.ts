// Finds the sessions of a moved project, and moves what a plan cannot: transcripts, and files that are not Markdown.
import fs from "node:fs";
import path from "node:path";
import { CarryoverError, causeOf } from "../../system/errors.ts";
import { lstatOf } from "../../system/files.ts";
import { isInside } from "../../system/paths.ts";
import { projectFolder } from "../../workspace/auto-memory.ts";
import { findProject } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Left } from "../deletion.ts";
import { projectWithin, type StoredSession } from "../stored-sessions.ts";
import { carried, type Route } from "./notes.ts";

/** Once the old path is gone, each of its subfolders looks like a project. The new location shows which really are. */
export function sessionsThatMoved(workspace: Workspace, all: StoredSession[], [from, to]: Route): StoredSession[] {
  return all.filter(({ project }) => {
    if (project === from) return true;
    if (!project || !isInside(from, project) || projectWithin(workspace, from, project) !== from) return false;
    return findProject(carried(project, [from, to])).root === to;
  });
}

/** Returns the new folder for the transcripts in `dir`. After an earlier move, `dir` no longer matches their `cwd`. */
function newFolder(workspace: Workspace, dir: string, cwd: string, roots: Route): string {
  const [from, to] = [projectFolder(workspace, roots[0]), projectFolder(workspace, roots[1])];
  if (dir === projectFolder(workspace, cwd) && dir !== from) return projectFolder(workspace, carried(cwd, roots));
  return `${dir}-`.startsWith(`${from}-`) ? to + dir.slice(from.length) : dir;
}

/** Transcripts must move, because Claude Code only offers to resume those in the folder for its current path. */
export function transcriptRoutes(workspace: Workspace, sessions: StoredSession[], roots: Route): Route[] {
  const top = path.join(workspace.configDir, "projects");
  return sessions.flatMap(({ host, cwd, transcripts }) => {
    if (host !== "claude-code" || !cwd) return [];
    return transcripts
      .filter((file) => path.dirname(path.dirname(file)) === top)
      .flatMap((file) => [file.replace(/\.jsonl$/, ""), file])
      .filter((file) => !/^(memory|\.*)$/.test(path.basename(file)) && !file.endsWith(path.sep) && fs.existsSync(file))
      .map(
        (file): Route => [file, path.join(newFolder(workspace, path.dirname(file), cwd, roots), path.basename(file))],
      )
      .filter(([from, to]) => from !== to);
  });
}

/** Never overwrites, and returns the files left for that reason. A missing file was moved by an earlier run. */
export function moveFiles(routes: Route[]): Left[] {
  return routes.flatMap(([from, to]) => {
    if (!lstatOf(from)) return [];
    if (lstatOf(to)) return { path: from, reason: `${to} already exists` };
    try {
      fs.mkdirSync(path.dirname(to), { recursive: true });
      fs.renameSync(from, to);
      return [];
    } catch (cause) {
      throw new CarryoverError("unwritable", `Cannot move ${from}: ${causeOf(cause)}.`, {
        hint: "The notes and sessions now belong to this project. Fix the problem and run the same command again, or move the file by hand.",
        cause,
      });
    }
  });
}
