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

/** All that a folder below the working folder holds, including rules that wait. */
export async function readNested(pass: Pass, start: Start, folder: string): Promise<LoadedFile[]> {
  if (!NESTED_NAMES.some((name) => isPresent(folder + path.sep + name))) return [];
  const off = switchedOff(pass.workspace, "touch");
  const rulesLast = folderPlaces(pass.workspace, folder).sort((a, b) => Number(a.rule ?? 0) - Number(b.rule ?? 0));
  const files = await readPlaces(pass, rulesLast, off);
  const agentsOff = off ?? start.agentsOff ?? (await agentsObstacle(pass, [folder], files));
  const loaded = [...start.files, ...files.filter(({ patterns }) => !patterns)];
  return [...files, ...(await readAgentsFiles(pass, [folder], loaded, agentsOff))];
}

/** A touched file as it is spelled from the working folder, if it really lies there. */
export function underWorkingFolder(cwd: string, file: string): string | undefined {
  const real = realPath(file);
  if (!isInside(cwd, real) || real === cwd) return undefined;
  return isInside(cwd, file) ? file : real;
}

/** The waiting rules of the managed, user and project places. A touch reads them by its own, stricter terms. */
export async function readStandingRules(pass: Pass): Promise<LoadedFile[]> {
  const { workspace } = pass;
  const places = [...managedPlaces(workspace), ...userPlaces(workspace), ...placesDown(workspace)];
  const ruleFolders = places.filter(({ rule }) => rule);
  const rules = await readPlaces({ ...pass, skipped: [] }, ruleFolders, switchedOff(workspace, "touch"));
  return rules.filter(({ patterns }) => patterns);
}

/** What touching a file under the working folder brings in, whether or not it has loaded before. */
export async function readTouch(
  pass: Pass,
  start: Start,
  standing: LoadedFile[],
  touched: string,
): Promise<LoadedFile[]> {
  const groups = [standing.filter(({ scope }) => scope !== "project")];
  for (const folder of foldersBelow(pass.workspace.cwd, touched)) groups.push(await readNested(pass, start, folder));
  groups.push(standing.filter(({ scope }) => scope === "project"));

  const files: LoadedFile[] = [];
  for (const file of groups.flat()) {
    const pattern = file.patterns && (await patternMatcher(file.patterns))(relativePosix(file.folder, touched));
    if (pattern) files.push({ ...file, touched, reason: `${touched} matches ${pattern}` });
    else if (!file.patterns)
      files.push({ ...file, touched, ...(!file.importedBy && { reason: `on the way to ${touched}` }) });
  }
  return files;
}
