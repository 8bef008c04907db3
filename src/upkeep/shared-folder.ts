import path from "node:path";
import type { ProjectPlace } from "../recall/projects.ts";
import { listFolder } from "../system/files.ts";
import { isInside, realPath } from "../system/paths.ts";
import { findProject } from "../workspace/project.ts";
import { slugOf } from "../workspace/slug.ts";

/** Every folder at or under `dir` that has this slug. */
function foldersWithSlug(slug: string, dir: string): string[] {
  if (slugOf(dir) === slug) return [dir];
  try {
    return listFolder(dir).flatMap((entry) => {
      const inner = path.join(dir, entry.name);
      return entry.isDirectory() && `${slug}-`.startsWith(`${slugOf(inner)}-`) ? foldersWithSlug(slug, inner) : [];
    });
  } catch {
    return []; // No project of the user's lies in a folder that they cannot list.
  }
}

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
