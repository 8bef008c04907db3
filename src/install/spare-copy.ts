// nvm, fnm, asdf and mise keep global packages inside each Node's own folder, and delete them with it. For that case
// `install` keeps a spare copy of the package, which the launcher runs only once that Node is gone.
import fs from "node:fs";
import path from "node:path";
import { CLI_FILE } from "../system/cli-file.ts";
import { unwritableError } from "../system/errors.ts";
import { readTextOrEmpty } from "../system/files.ts";
import { isInside, realPath } from "../system/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

export const SPARE_FOLDER = "spare-carryover";
/** A system's package manager leaves global packages alone when it replaces Node. */
const SYSTEM_PREFIXES = ["/usr", "/usr/local"];

/** The file that the launcher runs. It names the program by a hash of its code, so it differs between versions. */
const ENTRY = "dist/cli.cjs";
const PACKAGE_ROOT = path.resolve(CLI_FILE, "../..");

const sparePath = ({ dataDir }: Workspace): string => path.join(dataDir, SPARE_FOLDER);

function isRemovedWithNode(): boolean {
  const prefix = path.resolve(process.execPath, "../..");
  return PACKAGE_ROOT === path.join(prefix, "lib/node_modules/carryover") && !SYSTEM_PREFIXES.includes(prefix);
}

/** Returns the spare copy's folder if the package was upgraded after that copy was made. */
export function findOutdatedSpareCopy(workspace: Workspace): string | undefined {
  const spare = sparePath(workspace);
  const entry = isRemovedWithNode() && readTextOrEmpty(path.join(spare, ENTRY));
  return entry && entry !== readTextOrEmpty(path.join(PACKAGE_ROOT, ENTRY)) ? spare : undefined;
}

export function removeSpareCopy(workspace: Workspace): void {
  fs.rmSync(sparePath(workspace), { recursive: true, force: true });
}

export function updateSpareCopy(workspace: Workspace): void {
  const spare = sparePath(workspace);
  if (isInside(realPath(spare), CLI_FILE)) return;
  try {
    removeSpareCopy(workspace);
    if (!isRemovedWithNode()) return;
    const skipped = [ENTRY, "dist/.cache", "dist/types"].map((name) => path.join(PACKAGE_ROOT, name));
    const filter = (file: string) => !skipped.includes(file);
    fs.cpSync(PACKAGE_ROOT, spare, { recursive: true, verbatimSymlinks: true, filter });
    // This comes last, so that an unfinished copy is never run.
    fs.copyFileSync(path.join(PACKAGE_ROOT, ENTRY), path.join(spare, ENTRY));
  } catch (cause) {
    throw unwritableError(
      `write ${spare}`,
      cause,
      "The hooks are installed, but will stop working if this version of Node is removed.",
    );
  }
}
