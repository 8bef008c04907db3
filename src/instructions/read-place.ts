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

/** The rules at any depth of `dir`, by their real paths. `dir` is spelled from the real folder that offers it. */
function* rulesIn(pass: Pass, place: Place, dir: string, visited: Set<string>): Generator<Place> {
  const realDir = realPath(dir);
  if (visited.has(realDir)) return;
  visited.add(realDir);
  for (const entry of listFolder(dir)) {
    const spelled = path.join(dir, entry.name);
    const real = entry.isSymbolicLink() ? realPath(spelled) : path.join(realDir, entry.name);
    const outside = real === spelled ? undefined : outsideObstacle(pass, place, real);
    if (!entry.isFile() && isFolder(real)) {
      if (outside) skip(pass, { ...place, path: spelled }, ...outside);
      else yield* rulesIn(pass, place, spelled, visited);
    } else if (entry.name.endsWith(".md")) {
      const glob = place.scope !== "managed" && pass.excludes(spelled);
      const excluded: Obstacle | undefined = glob ? ["excluded", glob] : undefined;
      yield { ...place, path: real, off: place.off ?? outside ?? excluded };
    } else if (MEANT_AS_RULE.test(entry.name)) {
      skip(pass, { ...place, path: spelled }, "wrong-name", entry.name.replace(MEANT_AS_RULE, ".md"));
    }
  }
}

async function readRules(pass: Pass, place: Place): Promise<LoadedFile[]> {
  if (!isPresent(place.path)) return [];
  const offeredBy = place.scope === "user" ? place.path : path.join(place.path, "..", "..");
  const dir = path.join(realPath(offeredBy), path.relative(offeredBy, place.path));
  const trees: LoadedFile[][] = [];
  try {
    for (const rule of rulesIn(pass, place, dir, new Set())) trees.push(await readFile(pass, rule));
  } catch (error) {
    skip(pass, place, ...obstacleOf(error));
  }
  return trees.flat();
}

/** All that the places hold, in order, including rules that wait. `off` overrules them all. */
export async function readPlaces(pass: Pass, places: Place[], off?: Obstacle): Promise<LoadedFile[]> {
  const trees: LoadedFile[][] = [];
  for (const place of places)
    trees.push(await (place.rule ? readRules : readFile)(pass, { ...place, off: off ?? place.off }));
  return trees
    .flat()
    .map((file) =>
      file.ruleFault ? { ...file, reason: `${file.reason}; it always loads, since ${file.ruleFault}` } : file,
    );
}
