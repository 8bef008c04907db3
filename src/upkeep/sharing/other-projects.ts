import path from "node:path";
import type { StoreReader } from "../../changes/store.ts";
import type { ProjectPlace } from "../../search/projects.ts";
import { isInside, realPath } from "../../system/paths.ts";
import { defaultFolder } from "../../workspace/auto-memory.ts";
import { namesakesOf } from "../../workspace/namesakes.ts";
import { slugOf } from "../../workspace/slug.ts";
import { type Workspace, workspaceAt } from "../../workspace/workspace.ts";
import { examineFolder } from "./authors.ts";

/** Lists the other projects that may use `dir`. A project with the same slug counts even if it has no sessions. */
export function sharersOf(dir: string, root: string, projects: ProjectPlace[]): string[] {
  // A project's own folder has a hash in its name, so no other project's slug matches it.
  const namesakes = path.basename(path.dirname(dir)) === slugOf(root) ? namesakesOf(root) : [];
  const known = projects
    .filter(({ memoryDir }) => isInside(realPath(dir), realPath(memoryDir)))
    .flatMap((other) => other.root ?? (other.memoryDir === dir ? [] : other.memoryDir));
  return [...new Set([...known, ...namesakes])].filter((other) => other !== root);
}

/** Like `findPossibleSharers`, but a project with the same slug counts only if it may have a note in `dir`. */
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
