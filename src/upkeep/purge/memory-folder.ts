import fs from "node:fs";
import path from "node:path";
import type { ProjectPlace } from "../../recall/projects.ts";
import { listFolder } from "../../system/files.ts";
import { isInside, realPath } from "../../system/paths.ts";
import { projectFolder } from "../../workspace/auto-memory.ts";
import { type Workspace, workspaceAt } from "../../workspace/workspace.ts";
import type { Deletion } from "../deletion.ts";
import { sharersOf } from "../shared-folder.ts";

/** Adds the project's own memory folder to the deletion, or leaves it by name. Returns it unless it stays. */
export function addMemoryFolder(deletion: Deletion, workspace: Workspace, root: string, projects: ProjectPlace[]) {
  const dir = path.join(projectFolder(workspace, root), "memory");
  const { chosenBy, dir: chosen } = workspaceAt(workspace, root).autoMemory;
  if (chosenBy && fs.existsSync(chosen)) deletion.leave(chosen, `autoMemoryDirectory in ${chosenBy.path} chose it`);
  if (chosenBy && isInside(realPath(dir), realPath(chosen))) return undefined;
  if (!deletion.reaches(dir)) return undefined;

  const sharers = sharersOf(dir, root, projects);
  if (sharers.length > 0) {
    if (listFolder(dir).length > 0) deletion.leave(dir, `it also holds the notes of ${sharers.join(" and ")}`);
    return undefined;
  }
  deletion.add("notes", dir);
  return deletion.left.some((left) => left.path === dir) ? undefined : dir;
}
