// nvm, fnm, asdf and mise keep global packages inside each Node's own folder, and delete them with it. For that case
// `install` keeps a spare copy of the package, which the launcher runs only once that Node is gone.
import fs from "node:fs";
import path from "node:path";
import { CLI_FILE } from "../system/cli-file.ts";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { isInside, realPath } from "../system/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";

export const SPARE_FOLDER = "spare-carryover";
/** A system's package manager leaves global packages alone when it replaces Node. */
const SYSTEM_PREFIXES = ["/usr", "/usr/local"];

export function removeSpareCopy({ dataDir }: Workspace): void {
  fs.rmSync(path.join(dataDir, SPARE_FOLDER), { recursive: true, force: true });
}

export function updateSpareCopy(workspace: Workspace): void {
  const spare = path.join(workspace.dataDir, SPARE_FOLDER);
  const [root, prefix] = [path.resolve(CLI_FILE, "../.."), path.resolve(process.execPath, "../..")];
  if (isInside(realPath(spare), CLI_FILE)) return;
  try {
    removeSpareCopy(workspace);
    if (root !== path.join(prefix, "lib/node_modules/carryover") || SYSTEM_PREFIXES.includes(prefix)) return;
    // The launcher looks for this file, so it comes last and an unfinished copy is never run.
    const entry = "dist/cli.cjs";
    const skipped = [entry, "dist/.cache", "dist/types"].map((name) => path.join(root, name));
    const filter = (file: string) => !skipped.includes(file);
    fs.cpSync(root, spare, { recursive: true, verbatimSymlinks: true, filter });
    fs.copyFileSync(path.join(root, entry), path.join(spare, entry));
  } catch (cause) {
    throw new CarryoverError("unwritable", `Cannot write ${spare}: ${errorMessage(cause)}.`, {
      hint: "The hooks are installed, but will stop working if this version of Node is removed.",
      cause,
    });
  }
}
