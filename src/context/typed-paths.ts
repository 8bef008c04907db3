import fs from "node:fs";
import path from "node:path";
import { isInside, resolveFrom } from "../system/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Counts how many of the last parts of a path do not exist. */
const countMissingParts = (file: string): number =>
  fs.existsSync(file) || file === path.dirname(file) ? 0 : 1 + countMissingParts(path.dirname(file));

/**
 * Resolves a path that starts at the working folder or at the project's root. The file need not exist, so the reading
 * of which more exists wins. If they are equal, the root wins only for a path that leads into the working folder.
 */
export function resolveFromCwdOrRoot({ cwd, checkout, home }: Workspace, file: string): string {
  const [fromCwd, fromRoot] = [resolveFrom(cwd, file, home), resolveFrom(checkout, file, home)];
  if (/^\.\.?[\\/]/.test(file)) return fromCwd;
  const lead = countMissingParts(fromCwd) - countMissingParts(fromRoot);
  return lead > 0 || (lead === 0 && isInside(cwd, fromRoot)) ? fromRoot : fromCwd;
}
