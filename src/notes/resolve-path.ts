// Turns a name into a path that cannot leave the memory folder.
import path from "node:path";
import type { StoreReader } from "../changes/store.ts";
import { resolveWriteTarget } from "../changes/write-target.ts";
import { CarryoverError } from "../system/errors.ts";
import { isInside, realPath, relativePosix } from "../system/paths.ts";
import { existingSpelling, storedSpelling } from "../system/spelling.ts";
import { indexPath, isMainIndex } from "./names.ts";
import { isStoreFolder } from "./store-folder.ts";

/** Checks that `file` is inside the folder, both as written and after following symlinks. */
export const staysInside = (dir: string, file: string): boolean =>
  isInside(dir, file) && (isStoreFolder(dir) || isInside(realPath(dir), resolveWriteTarget(file)));

const listedSpelling = (dir: string, file: string): string =>
  isMainIndex(dir, file) ? indexPath(dir) : storedSpelling(file, dir);

/**
 * Resolves `name` in the folder. A model may have chosen it, so hidden files and paths outside are refused. The index
 * and the history know a note by one spelling, so the result has the one that is on the disk.
 */
export function resolveInside(dir: string, name: string): string {
  const file = path.resolve(dir, name);
  const isHidden = `/${relativePosix(dir, file)}`.includes("/.");
  if (!name.includes("\0") && !isHidden && staysInside(dir, file))
    return isStoreFolder(dir) ? file : listedSpelling(dir, file);
  throw new CarryoverError("forbidden", `"${name}" is hidden, or leads out of the memory folder.`, {
    hint: "Name a file inside it.",
  });
}

/** Finds the file or folders that a new `file` would collide with on a disk that ignores case, and uses their names. */
export const withExistingCase = async (store: StoreReader, dir: string, file: string): Promise<string> =>
  isStoreFolder(dir) || (await store.isNameFree?.(file)) ? file : existingSpelling(file, dir);

export const resolveNotePath = (dir: string, name: string): string =>
  resolveInside(dir, `${name.replace(/\.md$/, "")}.md`);
