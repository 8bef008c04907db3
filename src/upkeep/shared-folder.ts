import path from "node:path";
import type { ProjectPlace } from "../recall/projects.ts";
import { isInside, realPath } from "../system/paths.ts";
import { namesakesOf } from "../workspace/namesakes.ts";
import { slugOf } from "../workspace/slug.ts";

/** The projects other than `root` whose notes lie in `dir`. One may have saved some, and have no session left. */
export function sharersOf(dir: string, root: string, projects: ProjectPlace[]): string[] {
  // A project's own folder has a hash in its name, which no namesake shares.
  const namesakes = path.basename(path.dirname(dir)) === slugOf(root) ? namesakesOf(root) : [];
  const known = projects
    .filter(({ memoryDir }) => isInside(realPath(dir), realPath(memoryDir)))
    .flatMap((other) => other.root ?? (other.memoryDir === dir ? [] : other.memoryDir));
  return [...new Set([...known, ...namesakes])].filter((other) => other !== root);
}
