// Finds names that lead to a file only on a disk that ignores letter case.
import fs from "node:fs";
import path from "node:path";
import { isInside } from "../../../system/paths.ts";
import { findEntryName, storedSpelling } from "../../../system/spelling.ts";
import { memoize, type ProjectMemory } from "../../project-memory.ts";
import { listLinks } from "./links.ts";

export const DEPENDS_ON_DISK = "only on disks that ignore letter case, as on macOS and Windows, and not on Linux";

/** For a missing file, finds the one that a disk which ignores case would open instead. */
export function findInOtherCase(file: string): string | undefined {
  if (fs.existsSync(file)) return file;
  const dir = path.dirname(file) === file ? undefined : findInOtherCase(path.dirname(file));
  const name = dir && findEntryName(path.join(dir, path.basename(file)));
  return name && path.join(dir, name);
}

/** Lists the links in the memory folder that work here, but do not spell their note's name as the disk does. */
export const findMiscasedLinks = memoize((memory: ProjectMemory) => {
  const { folder, documentsByPath } = memory;
  return listLinks(memory).flatMap(({ from, line, link: { file: target, form } }) => {
    if (form === "bare" || documentsByPath.has(target) || !folder || !isInside(folder.dir, target)) return [];
    const note = storedSpelling(target, folder.dir);
    return documentsByPath.has(note) ? { from, line, target, note } : [];
  });
});
