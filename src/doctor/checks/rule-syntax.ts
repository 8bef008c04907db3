import { parsePatterns } from "../../instructions/patterns.ts";
import { toRulePatterns } from "../../instructions/rule-paths.ts";
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { countLineEnds, detectLineEnd } from "../../markdown/lines.ts";
import type { Check, Problem } from "../check.ts";
import type { InstructionDocument } from "../document.ts";
import { frontMatterFix } from "../lines.ts";
import type { ProjectMemory } from "../project-memory.ts";

const ALWAYS = "This rule loads in every session, for every file:";
/** `paths` under a fence that is not the first line, or that nothing closes. */
const STRAY_PATHS = /^\s{0,200}(?:(?:<!--|#).*\s{1,20})?-{2,}[ \t]*(?:\r\n?|\n)(?:[\w-]+:.*(?:\r\n?|\n)){0,9}paths:/;

const QUOTE = 'Repair it, with each pattern in quotes: `paths: ["src/**"]`.';

/** A list or a quotation that is not closed is read as one pattern, opening mark and all. */
export const isUnclosed = (pattern: string): boolean => /^(\[[^\]]*$|["'])/.test(pattern);

const foreignKey = (fault: string): string | undefined => /^it has "(\w+)"/.exec(fault)?.[1];

/** Where a key stands in the front matter, and the patterns that it holds. */
async function fieldOf(text: string, key: string) {
  const { data } = (await import("../../markdown/yaml.ts")).parseFields(splitFrontMatter(text).yaml);
  const patterns = parsePatterns(data[key]) ?? [];
  const isMeantAlways = data.alwaysApply === true || patterns.some((pattern) => /^(\*\*\/)?\*{1,2}$/.test(pattern));
  return { at: text.search(new RegExp(`^${key} *:`, "m")), patterns, isMeantAlways };
}

/** The other key's patterns as `paths` needs them. Undefined if they would keep the rule from ever loading. */
const correctedPatterns = (patterns: string[], folder: string, { workspace: { home } }: ProjectMemory) =>
  toRulePatterns(patterns, { folder, cwd: folder, home }).catch(() => undefined);

async function problemIn(
  { path, text, file }: InstructionDocument,
  subject: ProjectMemory,
): Promise<Problem | undefined> {
  if (file.patterns?.some(isUnclosed)) {
    const message =
      "The front matter leaves a bracket or a quote open, so this rule does not load for the files that it names.";
    return { path, line: 1, message, fix: QUOTE };
  }
  if (!file.ruleFault) {
    if (file.patterns || !STRAY_PATHS.test(file.content)) return undefined;
    const message = `${ALWAYS} its \`paths\` is not read as front matter.`;
    return { path, line: 1, message, fix: frontMatterFix(text) };
  }
  const [key, message] = [foreignKey(file.ruleFault), `${ALWAYS} ${file.ruleFault}.`];
  if (!key) return { path, line: 1, message, fix: QUOTE };
  const { at, patterns, isMeantAlways } = await fieldOf(text, key);
  if (isMeantAlways) return undefined;
  const corrected = await correctedPatterns(patterns, file.folder, subject);
  const fix = corrected
    ? `Add \`paths: ${JSON.stringify(corrected)}\`.`
    : `Add \`paths\`, with patterns that work as in .gitignore. Those of "${key}" do not.`;
  const repairable = at >= 0 && file.scope !== "managed" && corrected !== undefined;
  return { path, line: countLineEnds(text, 0, Math.max(at, 0)) + 1, target: key, message, fix, repairable };
}

export default {
  code: "rule-syntax",
  severity: "error",
  async find(subject) {
    const rules = subject.instructions.filter(({ file }) => file.rule);
    return (await Promise.all(rules.map((rule) => problemIn(rule, subject)))).flatMap((problem) => problem ?? []);
  },
  // The other key stays, since the tool that reads it may share the file.
  async repair(draft, problems, subject) {
    for (const { path, target = "" } of problems) {
      const text = (await draft.read(path)) ?? "";
      const { at, patterns: written } = await fieldOf(text, target);
      const folder = subject.documentsByPath.get(path)?.file?.folder;
      const patterns = folder && (await correctedPatterns(written, folder, subject));
      if (!patterns || at < 0 || /^paths *:/m.test(splitFrontMatter(text).yaml ?? "")) continue;
      await draft.write(
        path,
        `${text.slice(0, at)}paths: ${JSON.stringify(patterns)}${detectLineEnd(text)}${text.slice(at)}`,
      );
    }
  },
} satisfies Check;
