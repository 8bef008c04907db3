// Switches the archive on at install, and cleans up carryover's own folder after the last uninstall.

import fs from "node:fs";
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { HOST_NAMES } from "../hosts/names.ts";
import { listFolder, lstatIfExists, readText } from "../system/files.ts";
import { ARCHIVE_FILE } from "../transcripts/archive/settings.ts";
import { findShortenedPeriod } from "../transcripts/host-cleanup.ts";
import { readData, serializeData } from "../workspace/data-folder.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { removeSpareCopy } from "./spare-copy.ts";

/** This differs from what `archive on` stores, so that uninstalling undoes only the choice that `install` made. */
const INSTALL_SETTINGS = { ...ARCHIVE_FILE.empty, on: true, byInstall: true };
const SWITCHED_ON = serializeData(ARCHIVE_FILE, INSTALL_SETTINGS);

/** Each of these folders is removed too once it is empty, so an inner one comes first. */
const REBUILDABLE_FILES = {
  "cache/facts": /^(notes|sessions)$/,
  cache: /^(given|(notes|sessions)\.db.*)$/, // `given` records what hooks have sent to each session.
  hooks: new RegExp(`^(${HOST_NAMES.join("|")})\\.(log|prompt)$`),
  briefs: /^$/, // An agent that is still running may need its brief.
};

const listNames = (dir: string): string[] => listFolder(dir).map(({ name }) => name);
const isRealFolder = (dir: string): boolean => lstatIfExists(dir)?.isDirectory() ?? false;

const settingsPath = ({ dataDir }: Workspace): string => path.join(dataDir, ARCHIVE_FILE.name);

export interface ArchiveStart {
  /** It is `off` if the user switched it off, if a host keeps sessions only briefly, or if no host was set up. */
  archive: "switched-on" | "on" | "off";
  /** The user's own short clean-up period, and the settings file that sets it, if that kept the archive off. */
  archiveOffBecause?: { days: number; setBy: string };
}

/** Switches the archive on, unless the user has shown that they do not want sessions kept. */
export async function startArchive(workspace: Workspace, dryRun = false): Promise<ArchiveStart> {
  const file = settingsPath(workspace);
  if (readText(file) !== undefined) return { archive: readData(workspace, ARCHIVE_FILE).on ? "on" : "off" };
  const archiveOffBecause = await findShortenedPeriod(workspace);
  if (archiveOffBecause) return { archive: "off", archiveOffBecause };
  if (!dryRun) await applyPlan(workspace, [{ path: file, before: null, after: SWITCHED_ON }]);
  return { archive: "switched-on" };
}

/** Removes everything that can be rebuilt, and the folder itself if none of the user's data is left in it. */
export async function cleanUpDataFolder(workspace: Workspace): Promise<void> {
  const { dataDir } = workspace;
  const file = settingsPath(workspace);
  if (readText(file) === SWITCHED_ON) await applyPlan(workspace, [{ path: file, before: SWITCHED_ON, after: null }]);
  removeSpareCopy(workspace);
  // CARRYOVER_HOME may name a folder that other programs use too, so only files with known names are removed.
  for (const [folder, own] of Object.entries(REBUILDABLE_FILES)) {
    const dir = path.join(dataDir, folder);
    for (const name of listNames(dir)) if (own.test(name)) fs.rmSync(path.join(dir, name), { recursive: true });
    if (listNames(dir).length === 0 && isRealFolder(dir)) fs.rmdirSync(dir);
  }
  const isDefault = dataDir === path.join(workspace.home, ".carryover");
  if (isDefault && /^(archive\.lock,)?write\.lock$/.test(listNames(dataDir).join()) && isRealFolder(dataDir))
    fs.rmSync(dataDir, { recursive: true });
}
