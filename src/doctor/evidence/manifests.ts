// Reads the scripts, targets and dependencies in the project's package.json files, Makefiles and justfiles.
import path from "node:path";
import { tryOrUndefined } from "../../system/errors.ts";
import { isObject, type JsonObject, parseJsonObject, readTextOrEmpty } from "../../system/files.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { readFileTree } from "./file-tree.ts";

/** Undefined if the project has no such manifest, or if its names cannot all be determined. */
type Names = Set<string> | undefined;

function readFilesNamed(subject: ProjectMemory, pattern: RegExp): string[] {
  const names = [...readFileTree(subject).byName].flatMap(([name, paths]) => (pattern.test(name) ? paths : []));
  return names.map((name) => readTextOrEmpty(path.join(subject.workspace.checkout, name)));
}

const readPackages = memoize((subject: ProjectMemory): JsonObject[] =>
  readFilesNamed(subject, /^package\.json$/)
    .filter((text) => text.trim())
    .flatMap<JsonObject>((text) => tryOrUndefined(() => parseJsonObject(text, "package.json")) ?? []),
);

function listKeys(subject: ProjectMemory, ...fields: string[]): string[] {
  const values = readPackages(subject).flatMap((manifest) => fields.map((field) => manifest[field]));
  return values.flatMap((value) => (isObject(value) ? Object.keys(value) : []));
}

export const listScripts = memoize(
  (subject: ProjectMemory): Names =>
    readPackages(subject).length > 0 ? new Set(listKeys(subject, "scripts")) : undefined,
);

/** Lists the project's own packages, their dependencies and the programs that they provide. */
export const listPackageNames = memoize((subject: ProjectMemory): Set<string> => {
  const own = readPackages(subject).flatMap(({ name }) => (typeof name === "string" ? name : []));
  const fields = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies", "bin"];
  return new Set([...own, ...listKeys(subject, ...fields)]);
});

function parseTargets(texts: string[], dynamicTargets: RegExp, target: RegExp): Names {
  if (texts.length === 0 || texts.some((text) => !text.trim() || dynamicTargets.test(text))) return undefined;
  return new Set(texts.flatMap((text) => [...text.matchAll(target)].flatMap(([, names = ""]) => names.split(/\s+/))));
}

export const listMakeTargets = memoize((subject: ProjectMemory) =>
  parseTargets(
    readFilesNamed(subject, /^(GNUm|M|m)akefile$|\.mk$/),
    // These patterns mean that targets are computed, or come from a file outside the project.
    /^[\w-]*%[\w-]* *:|^\$[({][^\n\r\u2028\u2029:=]*:(?!=)|^\.DEFAULT *:|\$\(eval|^-?include +(?!\.env|[\w./*-]+\.mk\s*$)/m,
    /^(\w[^\n\r\u2028\u2029:=#]*):(?!:?=)/gm,
  ),
);

export const listJustRecipes = memoize((subject: ProjectMemory) =>
  parseTargets(
    readFilesNamed(subject, /^\.?justfile$|\.just$/i),
    /^set +fallback/m,
    /^(?:@|alias +|mod\?? +)?([\w-]+)/gm,
  ),
);
