// What a plan cannot hold is moved by renaming: transcripts, and the files in a memory folder that are not Markdown.
import fs from "node:fs";
import path from "node:path";
import { CarryoverError, causeOf } from "../../system/errors.ts";
import { projectFolder } from "../../workspace/auto-memory.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Left } from "../deletion.ts";
import type { StoredSession } from "../stored-sessions.ts";
import { carried, type Route } from "./notes.ts";

/** Claude Code offers to resume the transcripts that lie in the folder for the path that it is started in. */
export function transcriptRoutes(workspace: Workspace, sessions: StoredSession[], roots: Route): Route[] {
  return sessions.flatMap(({ host, cwd, transcripts }) => {
    if (host !== "claude-code" || !cwd) return [];
    const [from, to] = [projectFolder(workspace, cwd), projectFolder(workspace, carried(cwd, roots))];
    return transcripts
      .filter((file) => from !== to && path.dirname(file) === from)
      .flatMap((file) => [file.replace(/\.jsonl$/, ""), file])
      .filter(
        (file) => path.basename(file) !== "memory" && path.dirname(path.resolve(file)) === from && fs.existsSync(file),
      )
      .map((file): Route => [file, carried(file, [from, to])]);
  });
}

/** It never replaces a file. Returns those that stay for that reason. */
export function moveFiles(routes: Route[]): Left[] {
  return routes.flatMap(([from, to]) => {
    if (fs.lstatSync(to, { throwIfNoEntry: false })) return { path: from, reason: `there is a ${to} already` };
    try {
      fs.mkdirSync(path.dirname(to), { recursive: true });
      fs.renameSync(from, to);
      return [];
    } catch (cause) {
      throw new CarryoverError("unwritable", `Cannot move ${from}: ${causeOf(cause)}.`, {
        hint: "The notes and sessions are this project's now. Move that file by hand.",
        cause,
      });
    }
  });
}
