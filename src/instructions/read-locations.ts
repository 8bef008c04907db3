import fs from "node:fs";
import path from "node:path";
import { listFolder } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { checkOutsideFile, type LoadPass, recordSkipped } from "./load-pass.ts";
import type { InstructionLocation } from "./locations.ts";
import { entryExists, errorToSkipReason, readInstructionFile } from "./read-file.ts";
import type { SkipReason } from "./skip-reasons.ts";
import type { LoadedFile } from "./types.ts";

const MEANT_AS_RULE = /\.(md|mdc|mdx|markdown|txt)$/i;

const isFolder = (file: string): boolean => fs.existsSync(file) && fs.statSync(file).isDirectory();

/** Yields the rules at any depth of `dir`, by their real paths. `dir` starts from its owner's real path. */
function* findRules(
  pass: LoadPass,
  place: InstructionLocation,
  dir: string,
  visited: Set<string>,
): Generator<InstructionLocation> {
  const realDir = realPath(dir);
  if (visited.has(realDir)) return;
  visited.add(realDir);
  for (const entry of listFolder(dir)) {
    const linkPath = path.join(dir, entry.name);
    const real = entry.isSymbolicLink() ? realPath(linkPath) : path.join(realDir, entry.name);
    const outside = real === linkPath ? undefined : checkOutsideFile(pass, place, real);
    if (!entry.isFile() && isFolder(real)) {
      if (outside) recordSkipped(pass, { ...place, path: linkPath }, ...outside);
      else yield* findRules(pass, place, linkPath, visited);
    } else if (entry.name.endsWith(".md")) {
      const glob = place.scope !== "managed" && pass.excludes(linkPath);
      const excluded: SkipReason | undefined = glob ? ["excluded", glob] : undefined;
      yield { ...place, path: real, skipReason: place.skipReason ?? outside ?? excluded };
    } else if (MEANT_AS_RULE.test(entry.name)) {
      recordSkipped(pass, { ...place, path: linkPath }, "wrong-name", entry.name.replace(MEANT_AS_RULE, ".md"));
    }
  }
}

async function readRules(pass: LoadPass, place: InstructionLocation): Promise<LoadedFile[]> {
  if (!entryExists(place.path)) return [];
  const owner = place.scope === "user" ? place.path : path.join(place.path, "..", "..");
  const dir = path.join(realPath(owner), path.relative(owner, place.path));
  const trees: LoadedFile[][] = [];
  try {
    for (const rule of findRules(pass, place, dir, new Set())) trees.push(await readInstructionFile(pass, rule));
  } catch (error) {
    recordSkipped(pass, place, ...errorToSkipReason(error));
  }
  return trees.flat();
}

/** Reads all files at these locations in order, including rules with patterns. `skipReason` skips them all. */
export async function readLocations(
  pass: LoadPass,
  places: InstructionLocation[],
  skipReason?: SkipReason,
): Promise<LoadedFile[]> {
  const trees: LoadedFile[][] = [];
  for (const place of places)
    trees.push(
      await (place.rule ? readRules : readInstructionFile)(pass, {
        ...place,
        skipReason: skipReason ?? place.skipReason,
      }),
    );
  return trees
    .flat()
    .map((file) =>
      file.ruleFault ? { ...file, reason: `${file.reason}; it always loads, since ${file.ruleFault}` } : file,
    );
}
