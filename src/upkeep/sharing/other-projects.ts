import path from "node:path";
import type { StoreReader } from "../../changes/store.ts";
import { isInside, realPath } from "../../system/paths.ts";
import { isSamePath } from "../../system/spelling.ts";
import type { KnownProject } from "../../transcripts/projects.ts";
import { defaultMemoryDir } from "../../workspace/auto-memory.ts";
import { pathToSlug } from "../../workspace/slug.ts";
import { findProjectsWithSameSlug } from "../../workspace/slug-collisions.ts";
import { type Workspace, workspaceAt } from "../../workspace/workspace.ts";
import { findNoteOwners } from "./authors.ts";

/** Lists the other projects that may use `dir`. A project with the same slug counts even if it has no sessions. */
export function findPossibleSharers(dir: string, root: string, projects: KnownProject[]): string[] {
  // A project's own folder has a hash in its name, so no other project's slug matches it.
  const sameSlug = path.basename(path.dirname(dir)) === pathToSlug(root) ? findProjectsWithSameSlug(root) : [];
  const known = projects
    .filter(({ memoryDir }) => isInside(realPath(dir), realPath(memoryDir)))
    .flatMap((other) => other.root ?? (other.memoryDir === dir ? [] : other.memoryDir));
  return [...new Set([...known, ...sameSlug])].filter((other) => !isSamePath(other, root));
}

/** Like `findPossibleSharers`, but a project with the same slug counts only if it may have a note in `dir`. */
export async function findSharers(
  workspace: Workspace,
  store: StoreReader,
  dir: string,
  root: string,
  projects: KnownProject[],
): Promise<string[]> {
  if (dir !== defaultMemoryDir(workspace, root)) return [];
  const [sharers, there] = [findPossibleSharers(dir, root, projects), workspaceAt(workspace, root)];
  if (there.root !== root) return sharers;
  const [{ others }, sameSlug] = [await findNoteOwners(there, store), findProjectsWithSameSlug(root)];
  return [...new Set([...others, ...sharers.filter((other) => !sameSlug.includes(other))])];
}
