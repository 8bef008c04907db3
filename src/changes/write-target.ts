import fs from "node:fs";
import path from "node:path";
import { tryOrUndefined } from "../system/errors.ts";
import { lstatIfExists } from "../system/files.ts";
import { ancestors, realPath } from "../system/paths.ts";

const MAX_LINKS = 40;

const isLink = (file: string): boolean => tryOrUndefined(() => lstatIfExists(file))?.isSymbolicLink() ?? false;

/** Where writing to `file` lands: at the end of its links, even those that lead to nothing yet. */
export function resolveWriteTarget(file: string, links = 0): string {
  const real = realPath(file);
  const dangling = links < MAX_LINKS && !fs.existsSync(real) && ancestors(real).find(isLink);
  if (!dangling) return real;
  const link = fs.readlinkSync(dangling);
  // Not path.resolve: in `dir/../file`, the system follows `dir` before it goes up.
  const target = realPath(path.isAbsolute(link) ? link : path.dirname(dangling) + path.sep + link);
  return resolveWriteTarget(path.join(target, path.relative(dangling, real)), links + 1);
}
