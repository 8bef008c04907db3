import { createPatternMatcher } from "../../instructions/patterns.ts";
import { countLineEnds } from "../../markdown/lines.ts";
import { isInside, relativePosix } from "../../system/paths.ts";
import type { Check, Problem } from "../check.ts";
import { isIgnored, readFileTree } from "../evidence/file-tree.ts";
import type { ProjectMemory } from "../project-memory.ts";
import { isUnclosed } from "./rule-syntax.ts";

async function mayMatch(memory: ProjectMemory, folder: string, patterns: string[]): Promise<boolean> {
  const { files, unscanned, complete } = readFileTree(memory);
  const prefix = relativePosix(memory.workspace.checkout, folder).replace(/.$/, "$&/");
  const below = (names: string[]): string[] =>
    names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
  const matches = await createPatternMatcher(patterns);
  const leadsInto = (dir: string): boolean =>
    Boolean(matches(`${dir}/`)) || patterns.some((pattern) => pattern.replace(/^\//, "").startsWith(`${dir}/`));
  // A fresh clone lacks what git ignores, such as build output.
  const isMadeLocally = (pattern: string): boolean =>
    /^(?:\*\*\/)?\.?\w/.test(pattern) &&
    isIgnored(memory, prefix + pattern.replace(/^\*\*\//, "").replace(/\*+/g, "x"));
  return !complete || patterns.some(isMadeLocally) || below(unscanned).some(leadsInto) || below(files).some(matches);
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
