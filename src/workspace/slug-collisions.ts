// Different paths can have the same slug, and so the same default memory folder.
import path from "node:path";
import { addTo } from "../system/collections.ts";
import { tryOrUndefined } from "../system/errors.ts";
import { listFolder, statIfExists } from "../system/files.ts";
import { ownMemoryDir, usesOwnMemoryDir } from "./auto-memory.ts";
import { findProject } from "./project.ts";
import { pathToSlug } from "./slug.ts";
import type { Workspace } from "./workspace.ts";

/** A folder that changed this recently may change again without a new timestamp, so its listing is not cached. */
const MIN_CACHE_AGE_MS = 50;
const listings = new Map<string, { version: string; bySlug: Map<string, string[]> }>();

/** Groups the subfolders of `dir` by slug. Without the cache, checking n sibling projects would take n² time. */
function listSubfolders(dir: string): Map<string, string[]> {
  const stats = statIfExists(dir);
  const version = `${stats?.ino} ${stats?.ctimeMs}`;
  const known = listings.get(dir);
  if (known?.version === version) return known.bySlug;
  const mayCache = stats !== undefined && Date.now() - stats.ctimeMs > MIN_CACHE_AGE_MS;
  const bySlug = new Map<string, string[]>();
  for (const entry of listFolder(dir).filter((one) => one.isDirectory())) {
    const inner = (dir.endsWith(path.sep) ? dir : dir + path.sep) + entry.name;
    addTo(bySlug, pathToSlug(inner), inner);
  }
  if (mayCache) listings.set(dir, { version, bySlug });
  return bySlug;
}

/** Searches `dir` and the folders below it. Folders that the user cannot list are skipped. */
export function findFoldersWithSlug(slug: string, dir: string): string[] {
  if (pathToSlug(dir) === slug) return [dir];
  const bySlug = tryOrUndefined(() => listSubfolders(dir));
  const prefixes = [...`${slug}-`.matchAll(/-/g)].map(({ index }) => slug.slice(0, index));
  return prefixes.flatMap((prefix) => bySlug?.get(prefix) ?? []).flatMap((inner) => findFoldersWithSlug(slug, inner));
}

export const findProjectsWithSameSlug = (root: string): string[] =>
  findFoldersWithSlug(pathToSlug(root), path.parse(root).root).filter(
    (other) => other !== root && findProject(other).root === other,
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
