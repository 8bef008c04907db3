import path from "node:path";
import { listUnsorted, readTextOrEmpty } from "../system/files.ts";
import { relativePosix } from "../system/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { createIgnoreMatcher } from "./ignore-file.ts";
import { NESTED_NAMES } from "./locations.ts";

export const MAX_FOLDERS = 20_000;
/** Whether a name in another case loads depends on the disk, so the loader must try. */
const LOWER_CASE_NAMES = new Set(NESTED_NAMES.map((name) => name.toLowerCase()));
const NOT_SEARCHED = new Set([".git", ".claude", "node_modules"]);

/**
 * How far to search. `quick` stops at `MAX_FOLDERS`, so its caller must report an incomplete result. `project` has no
 * limit. `all` also enters nested repositories and git-ignored folders, since their files load like any other. A number
 * is like `quick`, but stops at that many folders.
 */
export type SearchDepth = "quick" | "project" | "all" | number;

/** Finds the folders below the working folder that may contain instruction files, nearest first. */
export function findNestedFolders(
  { cwd, checkout }: Workspace,
  depth: SearchDepth,
  isInstructions = (name: string): boolean => LOWER_CASE_NAMES.has(name.toLowerCase()),
): { folders: string[]; complete: boolean } {
  const ignores = createIgnoreMatcher(depth === "all" ? "" : readTextOrEmpty(path.join(checkout, ".gitignore")));
  const folders: string[] = [];
  const queue = [cwd];
  const limit = typeof depth === "number" ? depth : depth === "quick" ? MAX_FOLDERS : Infinity;
  for (const [i, dir] of queue.entries()) {
    if (i >= limit) return { folders, complete: false };
    if (dir !== cwd && ignores(`${relativePosix(checkout, dir)}/`)) continue;
    const entries = listUnsorted(dir);
    if (depth !== "all" && dir !== cwd && entries.some(({ name }) => name === ".git")) continue;
    if (dir !== cwd && entries.some(({ name }) => isInstructions(name))) folders.push(dir);
    for (const entry of entries)
      if (entry.isDirectory() && !NOT_SEARCHED.has(entry.name) && queue.length <= limit)
        queue.push(path.join(dir, entry.name));
  }
  return { folders, complete: true };
}
