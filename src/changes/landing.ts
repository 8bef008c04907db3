import fs from "node:fs";
import path from "node:path";
import { lstatOf } from "../system/files.ts";
import { ancestors, realPath } from "../system/paths.ts";

const MAX_LINKS = 40;

function isLink(file: string): boolean {
  try {
    return lstatOf(file)?.isSymbolicLink() ?? false;
  } catch {
    return false;
  }
}

/** Where writing to `file` lands: at the end of its links, even those that lead to nothing yet. */
export function landingOf(file: string, links = 0): string {
  const real = realPath(file);
  const dangling = links < MAX_LINKS && !fs.existsSync(real) && ancestors(real).find(isLink);
  if (!dangling) return real;
  const target = path.resolve(path.dirname(dangling), fs.readlinkSync(dangling), path.relative(dangling, real));
  return landingOf(target, links + 1);
}
