import fs from "node:fs";
import path from "node:path";
import { tryOrUndefined } from "../system/errors.ts";
import { lstatIfExists } from "../system/files.ts";
import { ancestors, realPath } from "../system/paths.ts";

const MAX_SYMLINKS = 40;

const isSymlink = (file: string): boolean => tryOrUndefined(() => lstatIfExists(file))?.isSymbolicLink() ?? false;

/** Returns the file that a write to `file` would change. It follows symlinks, including dangling ones. */
export function resolveWriteTarget(file: string, linksFollowed = 0): string {
  const real = realPath(file);
  const dangling = linksFollowed < MAX_SYMLINKS && !fs.existsSync(real) && ancestors(real).find(isSymlink);
  if (!dangling) return real;
  const link = fs.readlinkSync(dangling);
  // path.resolve would be wrong here: in `dir/../file`, the system follows the symlink `dir` before it goes up.
  const target = realPath(path.isAbsolute(link) ? link : path.dirname(dangling) + path.sep + link);
  return resolveWriteTarget(path.join(target, path.relative(dangling, real)), linksFollowed + 1);
}
