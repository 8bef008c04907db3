import path from "node:path";
import { foldersWithSlug, type ProjectPlace } from "../recall/projects.ts";
import { isInside, realPath } from "../system/paths.ts";
import { findProject } from "../workspace/project.ts";
import { slugOf } from "../workspace/slug.ts";

/** The projects other than `root` whose notes lie in `dir`. One may have saved some, and have no session left. */
export function sharersOf(dir: string, root: string, projects: ProjectPlace[]): string[] {
  const namesakes = foldersWithSlug(slugOf(root), path.parse(root).root).filter(
    (other) => findProject(other).root === other,
  );
  const known = projects
    .filter(({ memoryDir }) => isInside(realPath(dir), realPath(memoryDir)))
    .flatMap((other) => other.root ?? (other.memoryDir === dir ? [] : other.memoryDir));
  return [...new Set([...known, ...namesakes])].filter((other) => other !== root);
}
