import path from "node:path";
import { ancestors, isInside, realPath, relativePosix } from "../system/paths.ts";
import { agentsObstacle, readAgentsFiles } from "./agents-files.ts";
import type { Pass } from "./pass.ts";
import { patternMatcher } from "./patterns.ts";
import { folderPlaces, managedPlaces, NESTED_NAMES, placesDown, switchedOff, userPlaces } from "./places.ts";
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

/** The folders on the way from `cwd` down to a file under it. */
export const foldersBelow = (cwd: string, file: string): string[] =>
  ancestors(path.dirname(file))
    .filter((folder) => folder.length > cwd.length)
    .reverse();

/** The waiting rules of the managed, user and project places. A touch reads them by its own, stricter terms. */
export async function readStandingRules(pass: Pass): Promise<LoadedFile[]> {
  const { workspace } = pass;
  const places = [...managedPlaces(workspace), ...userPlaces(workspace), ...placesDown(workspace)].filter(
    ({ rule }) => rule,
  );
  return (await readPlaces({ ...pass, skipped: [] }, places, switchedOff(workspace, "touch"))).filter(
    ({ patterns }) => patterns,
  );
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
    const reason = pattern
      ? `${touched} matches ${pattern}`
      : file.importedBy
        ? file.reason
        : `on the way to ${touched}`;
    if (pattern || !file.patterns) files.push({ ...file, touched, reason });
  }
  return files;
}
