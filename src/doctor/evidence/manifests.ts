// What the project's manifests offer to run, and what they depend on.
import path from "node:path";
import { tryOrUndefined } from "../../system/errors.ts";
import { isObject, type JsonObject, parseJsonObject, readTextOrEmpty } from "../../system/files.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { readFileTree } from "./file-tree.ts";

/** Undefined where there is no manifest of the kind, or one whose names cannot all be known. */
type Names = Set<string> | undefined;

function textsNamed(subject: ProjectMemory, pattern: RegExp): string[] {
  const names = [...readFileTree(subject).byName].flatMap(([name, paths]) => (pattern.test(name) ? paths : []));
  return names.map((name) => readTextOrEmpty(path.join(subject.workspace.checkout, name)));
}

const packagesOf = memoize((subject: ProjectMemory): JsonObject[] =>
  textsNamed(subject, /^package\.json$/)
    .filter((text) => text.trim())
    .flatMap<JsonObject>((text) => tryOrUndefined(() => parseJsonObject(text, "package.json")) ?? []),
);

function keysOf(subject: ProjectMemory, ...fields: string[]): string[] {
  const values = packagesOf(subject).flatMap((manifest) => fields.map((field) => manifest[field]));
  return values.flatMap((value) => (isObject(value) ? Object.keys(value) : []));
}

export const listScripts = memoize(
  (subject: ProjectMemory): Names => (packagesOf(subject).length > 0 ? new Set(keysOf(subject, "scripts")) : undefined),
);

/** The packages that the project is made of or uses, and the programs that its own provide. */
export const listPackageNames = memoize((subject: ProjectMemory): Set<string> => {
  const own = packagesOf(subject).flatMap(({ name }) => (typeof name === "string" ? name : []));
  const fields = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies", "bin"];
  return new Set([...own, ...keysOf(subject, ...fields)]);
});

function targetsIn(texts: string[], open: RegExp, target: RegExp): Names {
  if (texts.length === 0 || texts.some((text) => !text.trim() || open.test(text))) return undefined;
  return new Set(texts.flatMap((text) => [...text.matchAll(target)].flatMap(([, names = ""]) => names.split(/\s+/))));
}

export const listMakeTargets = memoize((subject: ProjectMemory) =>
  targetsIn(
    textsNamed(subject, /^(GNUm|M|m)akefile$|\.mk$/),
    // Targets that are computed, or that come from a file outside the project.
    /^[\w-]*%[\w-]* *:|^\$[({][^\n\r\u2028\u2029:=]*:(?!=)|^\.DEFAULT *:|\$\(eval|^-?include +(?!\.env|[\w./*-]+\.mk\s*$)/m,
    /^(\w[^\n\r\u2028\u2029:=#]*):(?!:?=)/gm,
  ),
);

export const listJustRecipes = memoize((subject: ProjectMemory) =>
  targetsIn(textsNamed(subject, /^\.?justfile$|\.just$/i), /^set +fallback/m, /^(?:@|alias +|mod\?? +)?([\w-]+)/gm),
);
