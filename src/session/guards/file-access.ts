// Decides which of a project's files a session may read and change.

import { isUtf8 } from "node:buffer";
import path from "node:path";
import { resolveWriteTarget } from "../../changes/write-target.ts";
import { isStoreFolder } from "../../notes/store-folder.ts";
import { CarryoverError } from "../../system/errors.ts";
import { MIB, readBytes } from "../../system/files.ts";
import { isInside, isWindowsAlias, realPath, relativePosix } from "../../system/paths.ts";
import { isGitFile } from "../../workspace/git-files.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** These may contain API keys, and whoever can write them can run commands. */
const GUARDED = [".git", ".claude/settings.json", ".claude/settings.local.json", ".mcp.json"];

const hasGuardedName = (relative: string): boolean =>
  GUARDED.some((name) => `/${relative.toLowerCase()}/`.includes(`/${name}/`));

/** Whether a file inside the project folder `top` is reserved for the user, by its name or by its real path. */
function isGuarded(workspace: Workspace, top: string, file: string, real: string): boolean {
  const { cwd, home, configDir, stateFile, dataDir, managedDir, settings } = workspace;
  if ([file, real].some((name) => hasGuardedName(relativePosix(top, name)))) return true;
  const realHome = realPath(home);
  if (isInside(top, realHome) && /^\.(?!\.(\/|$))/.test(relativePosix(realHome, real))) return true;
  return [configDir, stateFile, dataDir, managedDir]
    .concat(settings.map((source) => source.path))
    .concat(GUARDED.flatMap((name) => [path.join(top, name), path.join(cwd, name)]))
    .map((place) => resolveWriteTarget(place))
    .some((place) => isInside(top, place) && isInside(place, real));
}

export function checkFileAccess(workspace: Workspace, file: string): void {
  const { checkout, cwd, home } = workspace;
  // If the home folder is a git repository, only the working folder counts as the project.
  const top = isInside(checkout, realPath(home)) ? cwd : checkout;
  const real = file.includes("\0") ? undefined : resolveWriteTarget(file);
  if (!real || isStoreFolder(real) || !isInside(top, real)) {
    throw new CarryoverError("forbidden", `${file} resolves to a path outside the project and the memory folder.`);
  }
  // No guard or rule would recognise a file by such a name.
  if (isWindowsAlias(relativePosix(top, real))) {
    throw new CarryoverError("forbidden", `${file} is not an ordinary name for a file on Windows.`);
  }
  if (isGuarded(workspace, top, file, real) || isGitFile(workspace, real)) {
    throw new CarryoverError("forbidden", `${file} belongs to git or contains settings, so only the user may open it.`);
  }
}

/** Returns null if there is no such file. Throws if it is not UTF-8, since writing it back would corrupt it. */
export function readUtf8File(file: string): string | null {
  const bytes = readBytes(file, 32 * MIB);
  if (!bytes || isUtf8(bytes)) return bytes?.toString() ?? null;
  throw new CarryoverError("unreadable", `${file} is not UTF-8 text.`);
}
