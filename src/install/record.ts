import path from "node:path";
import type { FileChange } from "../changes/plan.ts";
import type { HostName } from "../hosts/transcript.ts";
import { readText } from "../system/files.ts";
import { type DataFile, readData, serializeData } from "../workspace/data-folder.ts";
import type { MachinePaths } from "../workspace/machine-paths.ts";

/** What `uninstall` must know about a file's state before the install. It contains none of the user's settings. */
export interface OriginalFileState {
  /** The file's text if it was only white space or an empty object, and null if there was no file. */
  blank?: string | null;
  /** The parts of the file that belong to the user, as `SettingsEditor.findUserParts` names them. */
  kept: string[];
  /** The topmost folder that was created for the file. */
  madeFolder?: string;
}

export interface InstallRecord {
  /** Each host's files, by path. */
  hosts: Partial<Record<HostName, Record<string, OriginalFileState>>>;
}

const RECORD: DataFile<InstallRecord> = { name: "installed.json", version: 1, empty: { hosts: {} } };

export const readInstallRecord = (machine: MachinePaths): InstallRecord => readData(machine, RECORD);

export const installedHosts = (machine: MachinePaths): HostName[] =>
  Object.keys(readInstallRecord(machine).hosts) as HostName[];

export function planRecordUpdate(machine: MachinePaths, record: InstallRecord): FileChange {
  const file = path.join(machine.dataDir, RECORD.name);
  const isEmpty = Object.keys(record.hosts).length === 0;
  return { path: file, before: readText(file) ?? null, after: isEmpty ? null : serializeData(RECORD, record) };
}
