// Different paths can have the same slug, and so the same default memory folder.

import path from "node:path";
import { isSamePath } from "../system/spelling.ts";
import { ownMemoryDir, usesOwnMemoryDir } from "./auto-memory.ts";
import { findFoldersWithSlug } from "./folders-by-slug.ts";
import { findProject } from "./project.ts";
import { pathToSlug } from "./slug.ts";
import type { Workspace } from "./workspace.ts";

export const findProjectsWithSameSlug = (root: string): string[] =>
  findFoldersWithSlug(pathToSlug(root), path.parse(root).root).filter(
    (other) => !isSamePath(other, root) && findProject(other).root === other,
  );

/**
 * Detects local settings that name another path's own memory folder, which happens when a project is moved or copied.
 * `owner` is that other path, if it still exists.
 */
export function findForeignMemoryDir(workspace: Workspace): { owner?: string } | undefined {
  const { autoMemory, configDir, root } = workspace;
  if (autoMemory.chosenBy?.scope !== "local" || usesOwnMemoryDir(workspace)) return undefined;
  const slug = /^([\w-]+)_[a-z\d]+[\\/]memory$/.exec(
    path.relative(path.join(configDir, "projects"), autoMemory.dir),
  )?.[1];
  if (!slug) return undefined;
  return {
    owner: findFoldersWithSlug(slug, path.parse(root).root).find(
      (one) => ownMemoryDir(workspace, one) === autoMemory.dir,
    ),
  };
}
