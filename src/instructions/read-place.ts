import fs from "node:fs";
import path from "node:path";
import { listFolder } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import type { Obstacle } from "./causes.ts";
import { outsideObstacle, type Pass, skip } from "./pass.ts";
import type { Place } from "./places.ts";
import { isPresent, obstacleOf, readFile } from "./read-file.ts";
import type { LoadedFile } from "./types.ts";

const MEANT_AS_RULE = /\.(md|mdc|mdx|markdown|txt)$/i;

const isFolder = (file: string): boolean => fs.existsSync(file) && fs.statSync(file).isDirectory();

/** Yields the rules at any depth of `dir`, by their real paths. `dir` starts from its owner's real path. */
function* findRules(pass: Pass, place: Place, dir: string, visited: Set<string>): Generator<Place> {
  const realDir = realPath(dir);
  if (visited.has(realDir)) return;
  visited.add(realDir);
  for (const entry of listFolder(dir)) {
    const linkPath = path.join(dir, entry.name);
    const real = entry.isSymbolicLink() ? realPath(linkPath) : path.join(realDir, entry.name);
    const outside = real === linkPath ? undefined : outsideObstacle(pass, place, real);
    if (!entry.isFile() && isFolder(real)) {
      if (outside) skip(pass, { ...place, path: linkPath }, ...outside);
      else yield* findRules(pass, place, linkPath, visited);
    } else if (entry.name.endsWith(".md")) {
      const glob = place.scope !== "managed" && pass.excludes(linkPath);
      const excluded: Obstacle | undefined = glob ? ["excluded", glob] : undefined;
      yield { ...place, path: real, skipReason: place.skipReason ?? outside ?? excluded };
    } else if (MEANT_AS_RULE.test(entry.name)) {
      skip(pass, { ...place, path: linkPath }, "wrong-name", entry.name.replace(MEANT_AS_RULE, ".md"));
    }
  }
}

async function readRules(pass: Pass, place: Place): Promise<LoadedFile[]> {
  if (!isPresent(place.path)) return [];
  const owner = place.scope === "user" ? place.path : path.join(place.path, "..", "..");
  const dir = path.join(realPath(owner), path.relative(owner, place.path));
  const trees: LoadedFile[][] = [];
  try {
    for (const rule of findRules(pass, place, dir, new Set())) trees.push(await readFile(pass, rule));
  } catch (error) {
    skip(pass, place, ...obstacleOf(error));
  }
  return trees.flat();
}

/** Reads all files at these locations in order, including rules with patterns. `skipReason` skips them all. */
export async function readPlaces(pass: Pass, places: Place[], skipReason?: Obstacle): Promise<LoadedFile[]> {
  const trees: LoadedFile[][] = [];
  for (const place of places)
    trees.push(
      await (place.rule ? readRules : readFile)(pass, { ...place, skipReason: skipReason ?? place.skipReason }),
    );
  return trees
    .flat()
    .map((file) =>
      file.ruleFault ? { ...file, reason: `${file.reason}; it always loads, since ${file.ruleFault}` } : file,
    );
}
