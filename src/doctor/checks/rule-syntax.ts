import { parsePatterns } from "../../instructions/patterns.ts";
import { toRulePatterns } from "../../instructions/rule-paths.ts";
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { countLineEnds, detectLineEnd } from "../../markdown/lines.ts";
import type { Check } from "../check.ts";
import type { InstructionDocument } from "../document.ts";
import { frontMatterFix, isUnclosed } from "../evidence/files/front-matter.ts";
import type { ProjectMemory } from "../project-memory.ts";

const ALWAYS_LOADS = "This rule loads in every session, for every file:";
/** Matches `paths` under a `---` that is not on the first line or is never closed. */
const STRAY_PATHS = /^\s{0,200}(?:(?:<!--|#).*\s{1,20})?-{2,}[ \t]*(?:\r\n?|\n)(?:[\w-]+:.*(?:\r\n?|\n)){0,9}paths:/;

const QUOTE_PATTERNS = 'Correct the front matter, and put each pattern in quotes: `paths: ["src/**"]`.';

const otherToolKey = (fault: string): string | undefined => /^it has "(\w+)"/.exec(fault)?.[1];

/** Returns the offset of a front matter key, and the patterns in its value. */
async function readPatternField(text: string, key: string) {
  const { data } = (await import("../../markdown/yaml.ts")).parseFields(splitFrontMatter(text).yaml);
  const patterns = parsePatterns(data[key]) ?? [];
  const appliesToAll = data.alwaysApply === true || patterns.some((pattern) => /^(\*\*\/)?\*{1,2}$/.test(pattern));
  return { at: text.search(new RegExp(`^${key} *:`, "m")), patterns, appliesToAll };
}

/** Converts another tool's patterns for use in `paths`. Returns undefined if they could never match. */
const correctedPatterns = (patterns: string[], folder: string, { workspace: { home } }: ProjectMemory) =>
  toRulePatterns(patterns, { folder, cwd: folder, home }).catch(() => undefined);

async function checkRule({ path, text, file }: InstructionDocument, memory: ProjectMemory) {
  if (file.patterns?.some(isUnclosed)) {
    const message = "The front matter has an unclosed bracket or quote, so this rule does not load for its files.";
    return { path, line: 1, message, fix: QUOTE_PATTERNS };
  }
  if (!file.ruleFault) {
    if (file.patterns || !STRAY_PATHS.test(file.content)) return undefined;
    const message = `${ALWAYS_LOADS} its \`paths\` is not read as front matter.`;
    return { path, line: 1, message, fix: frontMatterFix(text) };
  }
  const [key, message] = [otherToolKey(file.ruleFault), `${ALWAYS_LOADS} ${file.ruleFault}.`];
  if (!key) return { path, line: 1, message, fix: QUOTE_PATTERNS };
  const { at, patterns, appliesToAll } = await readPatternField(text, key);
  if (appliesToAll) return undefined;
  const corrected = await correctedPatterns(patterns, file.folder, memory);
  const fix = corrected
    ? `Add \`paths: ${JSON.stringify(corrected)}\`.`
    : `Add \`paths\`, with patterns that work as in .gitignore. The patterns in "${key}" would never match.`;
  const repairable = at >= 0 && file.scope !== "managed" && corrected !== undefined;
  return { path, line: countLineEnds(text, 0, Math.max(at, 0)) + 1, target: key, message, fix, repairable };
}

export default {
  code: "rule-syntax",
  severity: "error",
  async find(memory) {
    const rules = memory.instructions.filter(({ file }) => file.rule);
    return (await Promise.all(rules.map((rule) => checkRule(rule, memory)))).flatMap((problem) => problem ?? []);
  },
  // The other tool's key is kept, because that tool may read the same file.
  async repair(draft, problems, memory) {
    for (const { path, target = "" } of problems) {
      const text = (await draft.read(path)) ?? "";
      const { at, patterns: written } = await readPatternField(text, target);
      const folder = memory.documentsByPath.get(path)?.file?.folder;
      const patterns = folder && (await correctedPatterns(written, folder, memory));
      if (!patterns || at < 0 || /^paths *:/m.test(splitFrontMatter(text).yaml ?? "")) continue;
      const line = `paths: ${JSON.stringify(patterns)}${detectLineEnd(text)}`;
      await draft.write(path, text.slice(0, at) + line + text.slice(at));
    }
  },
} satisfies Check;
