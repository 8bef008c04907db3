// Finds the files in a host's own folder of rules, and reads their front matter.
import path from "node:path";
import { parsePatterns } from "../instructions/patterns.ts";
import { splitFrontMatter } from "../markdown/front-matter.ts";
import { type JsonObject, listFolderOrEmpty, readTextOrEmpty } from "../system/files.ts";

/** Lists the files at any depth whose names end in `ending`. A symlink to a folder inside `dir` is not followed. */
export function listRuleFiles(dir: string, ending: string, withSymlinks: boolean): string[] {
  return listFolderOrEmpty(dir).flatMap((entry) => {
    const file = path.join(dir, entry.name);
    if (entry.isDirectory()) return listRuleFiles(file, ending, withSymlinks);
    return entry.name.endsWith(ending) && (withSymlinks || entry.isFile()) ? file : [];
  });
}

export async function readRuleFields(file: string): Promise<JsonObject> {
  const { yaml } = splitFrontMatter(readTextOrEmpty(file));
  return yaml ? (await import("../markdown/yaml.ts")).parseFields(yaml).data : {};
}

const EVERY_FILE = ["*", "**", "**/*"];

export const matchesEveryFile = (patterns: string[]): boolean => patterns.some((one) => EVERY_FILE.includes(one));

/** When a rule of Cursor, Copilot or a similar tool applies. With neither field, it is read only on demand. */
export interface RuleScope {
  always: boolean;
  paths?: string[];
}

export function readRuleScope(file: string, { globs, applyTo, alwaysApply, trigger }: JsonObject): RuleScope {
  if (alwaysApply === true) return { always: true };
  const written = globs ?? applyTo;
  const paths = parsePatterns(written);
  if (paths && !matchesEveryFile(paths)) return { always: false, paths };
  if ([written ?? []].flat().join("").includes("*")) return { always: true };
  // Files of these two kinds apply by themselves only if their front matter says so.
  const isOnDemand = /\.(?:mdc|instructions\.md)$/.test(file) || alwaysApply === false;
  return { always: !isOnDemand && (trigger ?? "always_on") === "always_on" };
}
