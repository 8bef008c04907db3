import { createPatternMatcher } from "../../instructions/patterns.ts";
import { countLineEnds } from "../../markdown/lines.ts";
import { isInside, relativePosix } from "../../system/paths.ts";
import type { Check, Problem } from "../check.ts";
import { isIgnored, listNamesBelow, readFileTree } from "../evidence/checkout/file-tree.ts";
import { isUnclosed } from "../evidence/files/front-matter.ts";
import type { ProjectMemory } from "../project-memory.ts";

async function mayMatch(memory: ProjectMemory, folder: string, patterns: string[]): Promise<boolean> {
  const { unscanned, complete } = readFileTree(memory);
  const dir = relativePosix(memory.workspace.checkout, folder);
  const matches = await createPatternMatcher(patterns);
  const leadsInto = (name: string): boolean =>
    Boolean(matches(`${name}/`)) || patterns.some((pattern) => pattern.replace(/^\//, "").startsWith(`${name}/`));
  // A fresh clone lacks what git ignores, such as build output.
  const isMadeLocally = (pattern: string): boolean =>
    /^(?:\*\*\/)?\.?\w/.test(pattern) &&
    isIgnored(memory, (dir && `${dir}/`) + pattern.replace(/^\*\*\//, "").replace(/\*+/g, "x"));
  if (!complete || patterns.some(isMadeLocally)) return true;
  return listNamesBelow(memory, folder, unscanned).some(leadsInto) || Boolean(matches(listNamesBelow(memory, folder)));
}

export default {
  code: "rule-matches-nothing",
  severity: "warning",
  async find(memory) {
    const problems: Problem[] = [];
    for (const { path, text, file } of memory.instructions) {
      const { patterns, folder, scope } = file;
      // The user's and the organization's rules also serve other projects, so they need not match anything here.
      if (!patterns || scope !== "project" || !isInside(memory.workspace.checkout, folder)) continue;
      if (patterns.some(isUnclosed) || (await mayMatch(memory, folder, patterns))) continue;
      const hasDot = patterns.some((pattern) => pattern.startsWith("./"));
      problems.push({
        path,
        line: countLineEnds(text, 0, Math.max(0, text.search(/^paths/m))) + 1,
        message: `No file matches ${patterns.join(", ")}, so this rule never loads.`,
        fix: hasDot
          ? "Remove the leading ./ from the pattern. A pattern that starts with it never matches."
          : "Correct the patterns, or remove the rule. Patterns are relative to the folder that contains .claude.",
      });
    }
    return problems;
  },
} satisfies Check;
