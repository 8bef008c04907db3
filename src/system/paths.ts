import fs from "node:fs";
import path from "node:path";

/** Whether `file` is `dir` or lies beneath it, by their spelling alone. */
export function isInside(dir: string, file: string): boolean {
  const relative = path.relative(dir, file);
  return relative !== ".." && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** `file` as seen from `dir`, with forward slashes on every system. */
export const relativePosix = (dir: string, file: string): string => path.relative(dir, file).replaceAll(path.sep, "/");

/** `dir` and each folder above it, nearest first. */
export function ancestors(dir: string): string[] {
  const parent = path.dirname(dir);
  return parent === dir ? [dir] : [dir, ...ancestors(parent)];
}

/** The system's own spelling of a path, with links resolved as far as the path exists. */
export function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPath(parent), path.basename(file));
  }
}

/** Resolves `file` from `dir`, with a leading `~/` standing for `home`. */
export function resolveFrom(dir: string, file: string, home: string): string {
  return /^~[\\/]/.test(file) ? path.join(home, file.slice(2)) : path.resolve(dir, file);
}
