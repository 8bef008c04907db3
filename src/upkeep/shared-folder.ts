import fs from "node:fs";
import path from "node:path";
import type { ProjectPlace } from "../recall/projects.ts";
import { listFolder } from "../system/files.ts";
import { isInside, realPath } from "../system/paths.ts";
import { projectFolder } from "../workspace/auto-memory.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** The projects other than `root` whose notes lie in `dir`. A neighbour may have saved some, and have no session left. */
export function sharersOf(workspace: Workspace, dir: string, root: string, projects: ProjectPlace[]): string[] {
  const parent = path.dirname(root);
  const neighbours = listFolder(parent)
    .flatMap((entry) => (entry.isDirectory() ? path.join(parent, entry.name) : []))
    .filter(
      (other) => projectFolder(workspace, other) === path.dirname(dir) && fs.existsSync(path.join(other, ".git")),
    );
  const known = projects
    .filter(({ memoryDir }) => isInside(realPath(dir), realPath(memoryDir)))
    .flatMap((other) => other.root ?? (other.memoryDir === dir ? [] : other.memoryDir));
  return [...new Set([...known, ...neighbours])].filter((other) => other !== root);
}
