// What installing starts in carryover's own folder, and what the last uninstall ends.
import fs from "node:fs";
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { ARCHIVE } from "../recall/retention.ts";
import { listFolder, readText } from "../system/files.ts";
import { dataText, readData } from "../workspace/data.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** It differs from what `archive on` stores, so that uninstalling undoes only the install's own choice. */
const SWITCHED_ON = dataText(ARCHIVE, { ...ARCHIVE.empty, on: true, byInstall: true } as typeof ARCHIVE.empty);

const settingsPath = ({ dataDir }: Workspace): string => path.join(dataDir, ARCHIVE.name);

/** Switches the archive on, unless the user has switched it off. */
export async function startArchive(workspace: Workspace, dryRun = false): Promise<"switched-on" | "on" | "off"> {
  const file = settingsPath(workspace);
  if (readText(file) !== undefined) return readData(workspace, ARCHIVE).on ? "on" : "off";
  if (!dryRun) await applyPlan(workspace, [{ path: file, before: null, after: SWITCHED_ON }]);
  return "switched-on";
}

/** Removes all that can be made again, and the folder itself if the user has nothing in it. */
export async function removeLeftovers(workspace: Workspace): Promise<void> {
  const { dataDir } = workspace;
  const file = settingsPath(workspace);
  if (readText(file) === SWITCHED_ON) await applyPlan(workspace, [{ path: file, before: SWITCHED_ON, after: null }]);
  for (const name of ["cache", "hooks"]) fs.rmSync(path.join(dataDir, name), { recursive: true, force: true });
  const left = listFolder(dataDir).map(({ name }) => name);
  if (left.join() === "write.lock" && !fs.lstatSync(dataDir).isSymbolicLink()) fs.rmSync(dataDir, { recursive: true });
}
