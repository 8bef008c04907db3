import fs from "node:fs";
import path from "node:path";
import { tryOrUndefined } from "../../system/errors.ts";
import { listFolder, shortTimestamp, statIfExists } from "../../system/files.ts";
import { isInside, realPath } from "../../system/paths.ts";
import { isSamePath } from "../../system/spelling.ts";
import type { StoredFile } from "../store.ts";

type SizedFile = StoredFile & { size: number };

const SMALL_BYTES = 64 * 1024;

export const fileVersion = (stats: fs.Stats | undefined): string =>
  stats ? `${stats.ino}:${stats.size}:${shortTimestamp(stats.mtimeMs)}:${shortTimestamp(stats.ctimeMs)}` : "";

export function statFile(file: string): SizedFile | null {
  const stats = statIfExists(file);
  if (!stats?.isFile()) return null;
  return { path: file, version: fileVersion(stats), modified: new Date(stats.mtimeMs).toISOString(), size: stats.size };
}

/** A symlink loop counts as no file. */
const statSymlinkTarget = (top: string, link: string): SizedFile | null | undefined =>
  tryOrUndefined(() => (isInside(realPath(top), realPath(link)) ? statFile(link) : null));

/** A disk that ignores case loads `memory.md` as the index. Under two names, a change would write to it twice. */
function entryPath(dir: string, name: string): string {
  const file = dir + path.sep + name;
  const index = /^memory\.md$/i.test(name) && `${dir}${path.sep}MEMORY.md`;
  return index && isSamePath(file, index) ? index : file;
}

/** Lists the files under `top` whose names end in `ending`, except hidden ones and symlinks that lead outside. */
export function listFiles(top: string, ending = "", dir = top, files: SizedFile[] = []): SizedFile[] {
  for (const entry of listFolder(dir)) {
    const file = entryPath(dir, entry.name);
    if (entry.name.startsWith(".")) continue;
    if (entry.isDirectory()) listFiles(top, ending, file, files);
    else if (entry.name.endsWith(ending)) {
      const found = entry.isSymbolicLink() ? statSymlinkTarget(top, file) : statFile(file);
      if (found) files.push(found);
    }
  }
  return files;
}

/** A file that was just listed is known to be a regular file, so it can be read without another `stat`. */
export function withText(file: SizedFile): SizedFile {
  // If this fails, the caller reads the file itself and gets the error then.
  if (file.size <= SMALL_BYTES) file.text = tryOrUndefined(() => fs.readFileSync(file.path, "utf8"));
  return file;
}
