// carryover's data folder, `~/.carryover`, and the small JSON files in it.
import fs from "node:fs";
import path from "node:path";
import { CarryoverError, unwritableError } from "../system/errors.ts";
import { readJsonObject } from "../system/files.ts";
import { type MachinePaths, requireHome } from "./machine-paths.ts";

/** Creates the data folder, or a folder inside it, so that only the user can read it. Returns its path. */
export function makeDataFolder({ dataDir }: Pick<MachinePaths, "dataDir">, ...names: string[]): string {
  const dir = path.join(dataDir, ...names);
  requireHome(dir);
  try {
    fs.mkdirSync(dir, { recursive: true, mode: 0o700 });
    return dir;
  } catch (cause) {
    throw unwritableError(`make ${dir}`, cause, "Make it writable, or set CARRYOVER_HOME to a folder that is.");
  }
}

export function checkFormatVersion(file: string, found: unknown, known: number): void {
  if (typeof found === "number" && found > known) {
    throw new CarryoverError("newer-format", `${file} was written by a newer carryover.`, {
      hint: "Upgrade carryover.",
    });
  }
}

/** A JSON file in the data folder, with a format version. */
export interface DataFile<T> {
  name: string;
  version: number;
  empty: T;
}

export function readData<T extends object>({ dataDir }: Pick<MachinePaths, "dataDir">, data: DataFile<T>): T {
  const file = path.join(dataDir, data.name);
  const { version, ...stored } = readJsonObject(file) ?? {};
  checkFormatVersion(file, version, data.version);
  return { ...data.empty, ...stored };
}

export const serializeData = <T extends object>({ version }: DataFile<T>, value: T): string =>
  `${JSON.stringify({ version, ...value }, null, 2)}\n`;

/** Has a folder for each conversation, with the hooks' records of it. */
export const HOOK_RECORDS = path.join("cache", "given");
