import path from "node:path";
import { isInside, realPath, relativePosix } from "../system/paths.ts";
import { findAgentsSkipReason, readAgentsFiles } from "./agents-files.ts";
import type { LoadPass } from "./load-pass.ts";
import { folderLocations, foldersBetween, NESTED_NAMES, ruleLocations } from "./locations.ts";
import { createPatternMatcher } from "./patterns.ts";
import { entryExists } from "./read-file.ts";
import { readLocations } from "./read-locations.ts";
import type { StartFiles } from "./start.ts";
import type { LoadedFile } from "./types.ts";

/** Reads the instruction files of one folder below the working folder, including rules with patterns. */
export async function readNestedFolder(pass: LoadPass, start: StartFiles, folder: string): Promise<LoadedFile[]> {
  if (!NESTED_NAMES.some((name) => entryExists(folder + path.sep + name))) return [];
  const rulesLast = folderLocations(pass.workspace, folder).sort((a, b) => Number(a.rule ?? 0) - Number(b.rule ?? 0));
  const files = await readLocations(pass, rulesLast);
  const agentsSkipReason = start.agentsSkipReason ?? (await findAgentsSkipReason(pass, [folder], files));
  const loaded = [...start.files, ...files.filter(({ patterns }) => !patterns)];
  return [...files, ...(await readAgentsFiles(pass, [folder], loaded, agentsSkipReason))];
}

/** Returns a touched file's path under the working folder, or undefined if its real path is outside. */
export function resolveTouchedPath(cwd: string, file: string): string | undefined {
  const real = realPath(file);
  if (!isInside(cwd, real) || real === cwd) return undefined;
  return isInside(cwd, file) ? file : real;
}

/** Reads the rules with patterns again, because the user's approval of outside files does not apply on a touch. */
export async function readPathRules(pass: LoadPass): Promise<LoadedFile[]> {
  const rules = await readLocations({ ...pass, skipped: [] }, ruleLocations(pass.workspace));
  return rules.filter(({ patterns }) => patterns);
}

/** Returns the files that apply to a touched file, whether or not they have loaded before. */
export async function readFilesForTouch(pass: LoadPass, start: StartFiles, pathRules: LoadedFile[], touched: string) {
  const groups = [pathRules.filter(({ scope }) => scope !== "project")];
  for (const folder of foldersBetween(pass.workspace.cwd, touched))
    groups.push(await readNestedFolder(pass, start, folder));
  groups.push(pathRules.filter(({ scope }) => scope === "project"));

  const files: LoadedFile[] = [];
  for (const file of groups.flat()) {
    const pattern = file.patterns && (await createPatternMatcher(file.patterns))(relativePosix(file.folder, touched));
    const reason = file.importedBy ? file.reason : `on the way to ${touched}`;
    if (pattern) files.push({ ...file, touched, reason: `${touched} matches ${pattern}` });
    else if (!file.patterns) files.push({ ...file, touched, reason });
  }
  return files;
}
