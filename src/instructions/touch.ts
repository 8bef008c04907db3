import path from "node:path";
import { ancestors, isInside, realPath } from "../system/paths.ts";
import { agentsObstacle, readAgentsFiles } from "./agents-files.ts";
import type { Pass } from "./pass.ts";
import { matchingPattern } from "./patterns.ts";
import { folderPlaces, managedPlaces, type Place, placesDown, switchedOff, userPlaces } from "./places.ts";
import { readPlaces } from "./read-place.ts";
import type { Start } from "./start.ts";
import type { LoadedFile } from "./types.ts";

/** All that a folder below the working folder holds, including rules that wait. */
export async function readNested(pass: Pass, start: Start, folder: string): Promise<LoadedFile[]> {
  const off = switchedOff(pass.workspace, "touch");
  const files = await readPlaces(pass, folderPlaces(pass.workspace, folder), off);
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

/** What touching a file under the working folder brings in, whether or not it has loaded before. */
export async function readTouch(pass: Pass, start: Start, touched: string): Promise<LoadedFile[]> {
  const { workspace } = pass;
  if (switchedOff(workspace, "touch")) return [];
  const waitingIn = async (places: Place[]): Promise<LoadedFile[]> => {
    const rules = await readPlaces(
      { ...pass, skipped: [] },
      places.filter(({ rule }) => rule),
    );
    return rules.filter(({ patterns }) => patterns);
  };

  const groups = [await waitingIn([...managedPlaces(workspace), ...userPlaces(workspace)])];
  const below = ancestors(path.dirname(touched)).filter((folder) => !isInside(folder, workspace.cwd));
  for (const folder of below.reverse()) groups.push(await readNested(pass, start, folder));
  groups.push(await waitingIn(placesDown(workspace)));

  const files: LoadedFile[] = [];
  for (const file of groups.flat()) {
    const pattern = file.patterns && (await matchingPattern(file.patterns, file.folder, touched));
    const reason = pattern
      ? `${touched} matches ${pattern}`
      : file.importedBy
        ? file.reason
        : `on the way to ${touched}`;
    if (pattern || !file.patterns) files.push({ ...file, touched, reason });
  }
  return files;
}
