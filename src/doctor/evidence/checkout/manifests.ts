// Reads the scripts, targets and dependencies in the project's package.json files, Makefiles and justfiles.
import path from "node:path";
import { tryOrUndefined } from "../../../system/errors.ts";
import { isObject, type JsonObject, parseJsonObject, readTextOrEmpty } from "../../../system/files.ts";
import { memoize, type ProjectMemory } from "../../project-memory.ts";
import { readFileTree } from "./file-tree.ts";

/** Undefined if the project has no such manifest, or if its names cannot all be determined. */
type Names = Set<string> | undefined;

function findFilesNamed(memory: ProjectMemory, pattern: RegExp): string[] {
  const names = [...readFileTree(memory).byName].flatMap(([name, paths]) => (pattern.test(name) ? paths : []));
  return names.map((name) => path.join(memory.workspace.checkout, name));
}

/** Returns nothing if the file is missing, blank or broken. */
function readPackage(file: string): JsonObject[] {
  const text = readTextOrEmpty(file).trim();
  return (text && tryOrUndefined(() => [parseJsonObject(text, file)])) || [];
}

const readPackages = memoize((memory: ProjectMemory) => findFilesNamed(memory, /^package\.json$/).flatMap(readPackage));

function listKeys(packages: JsonObject[], ...fields: string[]): string[] {
  const values = packages.flatMap((manifest) => fields.map((field) => manifest[field]));
  return values.flatMap((value) => (isObject(value) ? Object.keys(value) : []));
}

export const listScriptsIn = (dir: string): string[] =>
  listKeys(readPackage(path.join(dir, "package.json")), "scripts");

export const listScripts = memoize(
  (memory: ProjectMemory): Names =>
    readPackages(memory).length > 0 ? new Set(listKeys(readPackages(memory), "scripts")) : undefined,
);

/** Lists the project's own packages, their dependencies and the programs that they provide. */
export const listPackageNames = memoize((memory: ProjectMemory): Set<string> => {
  const own = readPackages(memory).flatMap(({ name }) => (typeof name === "string" ? name : []));
  const fields = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies", "bin"];
  return new Set([...own, ...listKeys(readPackages(memory), ...fields)]);
});

function parseTargets(memory: ProjectMemory, fileName: RegExp, dynamicTargets: RegExp, target: RegExp): Names {
  const texts = findFilesNamed(memory, fileName).map(readTextOrEmpty);
  if (texts.length === 0 || texts.some((text) => !text.trim() || dynamicTargets.test(text))) return undefined;
  return new Set(texts.flatMap((text) => [...text.matchAll(target)].flatMap(([, names = ""]) => names.split(/\s+/))));
}

export const listMakeTargets = memoize((memory: ProjectMemory) =>
  parseTargets(
    memory,
    /^(GNUm|M|m)akefile$|\.mk$/,
    // These patterns mean that targets are computed, or come from a file outside the project.
    /^[\w-]*%[\w-]* *:|^\$[({][^\n\r\u2028\u2029:=]*:(?!=)|^\.DEFAULT *:|\$\(eval|^-?include +(?!\.env|[\w./*-]+\.mk\s*$)/m,
    /^(\w[^\n\r\u2028\u2029:=#]*):(?!:?=)/gm,
  ),
);

export const listJustRecipes = memoize((memory: ProjectMemory) =>
  parseTargets(memory, /^\.?justfile$|\.just$/i, /^set +fallback/m, /^(?:@|alias +|mod\?? +)?([\w-]+)/gm),
);
