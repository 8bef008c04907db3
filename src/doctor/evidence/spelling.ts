// Finds names that lead to a file only on a disk that ignores letter case.
import fs from "node:fs";
import path from "node:path";
import { countLineEnds } from "../../markdown/lines.ts";
import { isInside } from "../../system/paths.ts";
import { findEntryName, storedSpelling } from "../../system/spelling.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { readBlocks } from "./note-index.ts";

export const DEPENDS_ON_DISK = "only on disks that ignore letter case, as on macOS and Windows, and not on Linux";

/** For a missing file, finds the one that a disk which ignores case would open instead. */
export function findInOtherCase(file: string): string | undefined {
  if (fs.existsSync(file)) return file;
  const dir = path.dirname(file) === file ? undefined : findInOtherCase(path.dirname(file));
  const name = dir && findEntryName(path.join(dir, path.basename(file)));
  return name && path.join(dir, name);
}

/** Lists the links in the memory folder that work here, but do not spell their note's name as the disk does. */
export const findMiscasedLinks = memoize(({ folder, indexes, notes, documentsByPath }: ProjectMemory) => {
  const found: { from: string; line: number; target: string; note: string }[] = [];
  for (const document of [...indexes, ...notes.filter(({ text }) => /\][(:]/.test(text))]) {
    let line = 1;
    for (const { links, text } of readBlocks(document)) {
      for (const { file: target, form, start } of links) {
        if (form === "bare" || documentsByPath.has(target) || !folder || !isInside(folder.dir, target)) continue;
        const note = storedSpelling(target, folder.dir);
        if (documentsByPath.has(note))
          found.push({ from: document.path, line: line + countLineEnds(text, 0, start), target, note });
      }
      line += countLineEnds(text);
    }
  }
  return found;
});
