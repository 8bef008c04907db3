import fs from "node:fs";
import path from "node:path";
import { platform } from "./platform.ts";

/** Whether `file` is `dir` or is below it. Only the paths are compared, so symlinks are not resolved. */
export function isInside(dir: string, file: string): boolean {
  // `path.relative` is slow, and most callers pass a path that was made by adding to `dir`.
  if (dir && file.startsWith(dir + path.sep) && !file.includes("..", dir.length)) return true;
  const relative = path.relative(dir, file);
  return relative !== ".." && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** Like `path.relative`, but with forward slashes on every system. */
export const relativePosix = (dir: string, file: string): string => path.relative(dir, file).replaceAll(path.sep, "/");

/** Lists `dir` and each folder above it, nearest first. */
export function ancestors(dir: string): string[] {
  const parent = path.dirname(dir);
  return parent === dir ? [dir] : [dir, ...ancestors(parent)];
}

/** Resolves symlinks, and on macOS and Windows letter case, in the part of a path that exists. The rest stays. */
export function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPath(parent), path.basename(file));
  }
}

/** Resolves `file` against `dir`, and expands a leading `~/` to `home`. */
export function resolveFrom(dir: string, file: string, home: string): string {
  return /^~[\\/]/.test(file) ? path.join(home, file.slice(2)) : path.resolve(dir, file);
}

/** On Windows, people put backslashes between folders. One before a bracket is still an escape. */
export const withSlashes = (pattern: string): string =>
  platform().isWindows ? pattern.replace(/\\(?![[\]])/g, "/") : pattern;

/** On Windows, splits a pattern that starts with a drive, spelled `C:\x` or as Claude Code does, `//c/x`. */
export function splitDrive(pattern: string): [root: string, rest: string] | undefined {
  const found = platform().isWindows && /^(?:\/\/(?=.\/)|\/{0,2}(?=.:))([a-z]):?(?=[\\/])/i.exec(pattern);
  return found ? [`${found[1]}:\\`, withSlashes(pattern.slice(found[0].length))] : undefined;
}

/** To Windows, `.env::$DATA` and `.env.` are other names for `.env`. Takes a relative path with forward slashes. */
export const isWindowsAlias = (relative: string): boolean => platform().isWindows && /:|[. ](?:\/|$)/.test(relative);

/** The top folder of the drive with this letter. Only Windows has more than one. */
export const driveRoot = (letter: string): string => (platform().isWindows ? `${letter}:\\` : "/");

export const lowerCaseOnWindows = (file: string): string => (platform().isWindows ? file.toLowerCase() : file);
