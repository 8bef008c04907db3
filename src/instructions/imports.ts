// Resolves the `@path` mentions in a file to the files that they name.
import fs from "node:fs";
import path from "node:path";
import { findImportCandidates, findImports, type ImportReference } from "../markdown/imports.ts";
import type { LoadedText } from "../markdown/loaded-text.ts";
import { resolveFrom } from "../system/paths.ts";
import { hasTextExtension } from "./file-types.ts";

export interface Import {
  path: string;
  line: number;
  /** `in-code` means that the file exists, but the mention is in a place where it imports nothing. */
  state: "found" | "missing" | "in-code";
}

const PUNCTUATION = ".,;:!?)]";

function withoutPunctuation(target: string): string {
  let end = target.length;
  while (end > 0 && PUNCTUATION.includes(target.charAt(end - 1))) end--;
  return target.slice(0, end);
}

/** User names and packages start with `@` too, so only a target that looks like a file is reported as missing. */
const looksLikeFile = (target: string): boolean => /^(\.\.?|~)\/./.test(target) || hasTextExtension(target);

/** Resolves the imports of a file whose real folder is `dir`. Mentions that are not meant as files are left out. */
export async function resolveImports({ body, bodyLine }: LoadedText, dir: string, home: string): Promise<Import[]> {
  const known = new Map<string, Omit<Import, "line"> | undefined>();
  const locate = (target: string): Omit<Import, "line"> | undefined => {
    const trimmed = withoutPunctuation(target);
    const paths = [...new Set([target, trimmed])].filter(Boolean).map((name) => resolveFrom(dir, name, home));
    const found = paths.find((file) => file !== dir && fs.existsSync(file));
    if (found) return { path: found, state: "found" };
    return looksLikeFile(trimmed) ? { path: resolveFrom(dir, trimmed, home), state: "missing" } : undefined;
  };
  const resolve = ({ target, line }: ImportReference): Import[] => {
    if (!known.has(target)) known.set(target, locate(target));
    const file = known.get(target);
    return file ? [{ ...file, line: bodyLine - 1 + line }] : [];
  };

  const candidates = findImportCandidates(body).flatMap(resolve);
  if (candidates.length === 0) return [];
  const imports = (await findImports(body)).flatMap(resolve);
  const imported = new Set(imports.map((one) => one.path));
  const inCode = candidates.filter((one) => one.state === "found" && !imported.has(one.path) && path.extname(one.path));
  return imports.concat(inCode.map((one) => ({ ...one, state: "in-code" })));
}
