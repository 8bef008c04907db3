// Finds the rules that have `paths`, and yet load at the start because another file imports them.
import path from "node:path";
import { readExcludes } from "../../../instructions/excludes.ts";
import type { LoadPass } from "../../../instructions/load-pass.ts";
import { folderLocations, ruleLocations } from "../../../instructions/locations.ts";
import { readLocations } from "../../../instructions/read-locations.ts";
import type { FileLine, LoadedFile } from "../../../instructions/types.ts";
import { splitFrontMatter } from "../../../markdown/front-matter.ts";
import { ancestors, isInside } from "../../../system/paths.ts";
import type { ProjectMemory } from "../../project-memory.ts";

export interface ImportedRule {
  /** The file as it would wait if nothing imported it. */
  rule: LoadedFile & { patterns: string[] };
  importedBy: FileLine;
}

export async function findImportedRules({ workspace, instructions }: ProjectMemory): Promise<ImportedRule[]> {
  const imported = instructions.flatMap(({ file, text }) =>
    file.when === "start" && file.importedBy && splitFrontMatter(text).yaml?.includes("paths") ? file : [],
  );
  if (imported.length === 0) return [];
  const { cwd } = workspace;
  const subfolders = imported.flatMap(({ realPath }) =>
    ancestors(path.dirname(realPath)).filter((dir) => dir !== cwd && isInside(cwd, dir)),
  );
  const nested = subfolders.flatMap((dir) => folderLocations(workspace, dir)).filter(({ rule }) => rule);
  // Reading the rules alone shows which of them would still load on a touch, whatever symlinks lead to them.
  const pass: LoadPass = {
    workspace,
    excludes: await readExcludes(workspace),
    when: "touch",
    disabled: undefined,
    respectsApproval: false,
    seen: new Set(),
    skipped: [],
    parsed: new Map(),
  };
  const rules = await readLocations(pass, [...ruleLocations(workspace), ...nested]);
  return imported.flatMap(({ realPath, importedBy }) => {
    const rule = rules.find((one) => one.realPath === realPath);
    return rule?.patterns && importedBy ? { rule: { ...rule, patterns: rule.patterns }, importedBy } : [];
  });
}
