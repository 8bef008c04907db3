import path from "node:path";
import type { StoreReader } from "../../changes/store.ts";
import type { ProjectPlace } from "../../search/projects.ts";
import { isInside, realPath } from "../../system/paths.ts";
import { defaultFolder } from "../../workspace/auto-memory.ts";
import { namesakesOf } from "../../workspace/namesakes.ts";
import { slugOf } from "../../workspace/slug.ts";
import { type Workspace, workspaceAt } from "../../workspace/workspace.ts";
import { examineFolder } from "./authors.ts";

/** The projects other than `root` whose notes lie in `dir`. One may have saved some, and have no session left. */
export function sharersOf(dir: string, root: string, projects: ProjectPlace[]): string[] {
  // A project's own folder has a hash in its name, which no namesake shares.
  const namesakes = path.basename(path.dirname(dir)) === slugOf(root) ? namesakesOf(root) : [];
  const known = projects
    .filter(({ memoryDir }) => isInside(realPath(dir), realPath(memoryDir)))
    .flatMap((other) => other.root ?? (other.memoryDir === dir ? [] : other.memoryDir));
  return [...new Set([...known, ...namesakes])].filter((other) => other !== root);
}

/** As `sharersOf`, but without the namesakes that have no note in `dir`. Nobody shares a project's own folder. */
export async function otherUsersOf(
  workspace: Workspace,
  store: StoreReader,
  dir: string,
  root: string,
  projects: ProjectPlace[],
): Promise<string[]> {
  if (dir !== defaultFolder(workspace, root)) return [];
  const [sharers, there] = [sharersOf(dir, root, projects), workspaceAt(workspace, root)];
  if (there.root !== root) return sharers;
  const [{ others }, namesakes] = [await examineFolder(there, store), namesakesOf(root)];
  return [...new Set([...others, ...sharers.filter((other) => !namesakes.includes(other))])];
}
