import fs from "node:fs";
import path from "node:path";
import { listFolder } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { checkExcluded, checkOutsideFile, type LoadPass, recordSkipped } from "./load-pass.ts";
import type { InstructionLocation } from "./locations.ts";
import { entryExists, errorToSkipReason, readInstructionFile } from "./read-file.ts";
import type { SkipReason } from "./skip-reasons.ts";
import type { LoadedFile } from "./types.ts";

const MEANT_AS_RULE = /\.(md|mdc|mdx|markdown|txt)$/i;

const isFolder = (file: string): boolean => fs.existsSync(file) && fs.statSync(file).isDirectory();

/** Yields the rules at any depth of a folder, by their real paths. */
function* findRules(pass: LoadPass, folder: InstructionLocation, visited: Set<string>): Generator<InstructionLocation> {
  const realDir = realPath(folder.path);
  if (visited.has(realDir)) return;
  visited.add(realDir);
  for (const entry of listFolder(folder.path)) {
    const found = { ...folder, path: path.join(folder.path, entry.name) };
    const real = entry.isSymbolicLink() ? realPath(found.path) : path.join(realDir, entry.name);
    const outside = real === found.path ? undefined : checkOutsideFile(pass, found, real);
    if (!entry.isFile() && isFolder(real)) {
      if (outside) recordSkipped(pass, found, ...outside);
      else yield* findRules(pass, found, visited);
    } else if (entry.name.endsWith(".md")) {
      yield { ...found, path: real, skipReason: folder.skipReason ?? outside ?? checkExcluded(pass, found) };
    } else if (MEANT_AS_RULE.test(entry.name)) {
      recordSkipped(pass, found, "wrong-name", entry.name.replace(MEANT_AS_RULE, ".md"));
    }
  }
}

async function readRules(pass: LoadPass, location: InstructionLocation): Promise<LoadedFile[]> {
  if (!entryExists(location.path)) return [];
  const owner = location.scope === "user" ? location.path : path.join(location.path, "..", "..");
  // A symlink above the owning folder must not make every rule look like a symlinked one.
  const folder = { ...location, path: path.join(realPath(owner), path.relative(owner, location.path)) };
  const files: LoadedFile[][] = [];
  try {
    for (const rule of findRules(pass, folder, new Set())) files.push(await readInstructionFile(pass, rule));
  } catch (error) {
    recordSkipped(pass, location, ...errorToSkipReason(error));
  }
  return files.flat();
}

/** Reads all files at these locations in order, including rules with patterns. `skipReason` skips them all. */
export async function readLocations(pass: LoadPass, locations: InstructionLocation[], skipReason?: SkipReason) {
  const files: LoadedFile[][] = [];
  for (const location of locations) {
    const read = location.rule ? readRules : readInstructionFile;
    files.push(await read(pass, { ...location, skipReason: pass.disabled ?? skipReason ?? location.skipReason }));
  }
  return files.flat();
}
