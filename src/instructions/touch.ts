import path from "node:path";
import { isInside, realPath, relativePosix } from "../system/paths.ts";
import { agentsObstacle, readAgentsFiles } from "./agents-files.ts";
import type { Pass } from "./pass.ts";
import { patternMatcher } from "./patterns.ts";
import {
  folderPlaces,
  foldersBelow,
  managedPlaces,
  NESTED_NAMES,
  placesDown,
  switchedOff,
  userPlaces,
} from "./places.ts";
import { isPresent } from "./read-file.ts";
import { readPlaces } from "./read-place.ts";
import type { Start } from "./start.ts";
import type { LoadedFile } from "./types.ts";

/** Reads the instruction files of one folder below the working folder, including rules with patterns. */
export async function readNested(pass: Pass, start: Start, folder: string): Promise<LoadedFile[]> {
  if (!NESTED_NAMES.some((name) => isPresent(folder + path.sep + name))) return [];
  const skipReason = switchedOff(pass.workspace, "touch");
  const rulesLast = folderPlaces(pass.workspace, folder).sort((a, b) => Number(a.rule ?? 0) - Number(b.rule ?? 0));
  const files = await readPlaces(pass, rulesLast, skipReason);
  const agentsOff = skipReason ?? start.agentsOff ?? (await agentsObstacle(pass, [folder], files));
  const loaded = [...start.files, ...files.filter(({ patterns }) => !patterns)];
  return [...files, ...(await readAgentsFiles(pass, [folder], loaded, agentsOff))];
}

/** Returns a touched file's path under the working folder, or undefined if its real path is outside. */
export function underWorkingFolder(cwd: string, file: string): string | undefined {
  const real = realPath(file);
  if (!isInside(cwd, real) || real === cwd) return undefined;
  return isInside(cwd, file) ? file : real;
}

/** Reads the managed, user and project rules with patterns again, since a touch allows no outside files. */
export async function readStandingRules(pass: Pass): Promise<LoadedFile[]> {
  const { workspace } = pass;
  const places = [...managedPlaces(workspace), ...userPlaces(workspace), ...placesDown(workspace)];
  const ruleFolders = places.filter(({ rule }) => rule);
  const rules = await readPlaces({ ...pass, skipped: [] }, ruleFolders, switchedOff(workspace, "touch"));
  return rules.filter(({ patterns }) => patterns);
}

/** Returns the files that apply to a touched file, whether or not they have loaded before. */
export async function readTouch(
  pass: Pass,
  start: Start,
  pathRules: LoadedFile[],
  touched: string,
): Promise<LoadedFile[]> {
  const groups = [pathRules.filter(({ scope }) => scope !== "project")];
  for (const folder of foldersBelow(pass.workspace.cwd, touched)) groups.push(await readNested(pass, start, folder));
  groups.push(pathRules.filter(({ scope }) => scope === "project"));

  const files: LoadedFile[] = [];
  for (const file of groups.flat()) {
    const pattern = file.patterns && (await patternMatcher(file.patterns))(relativePosix(file.folder, touched));
    if (pattern) files.push({ ...file, touched, reason: `${touched} matches ${pattern}` });
    else if (!file.patterns)
      files.push({ ...file, touched, ...(!file.importedBy && { reason: `on the way to ${touched}` }) });
  }
  return files;
}
