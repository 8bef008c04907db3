// Parses and matches the `paths` patterns of a rule.
import { createTimeLimitedMatcher, withTimeLimit } from "./time-limit.ts";

const MAX_EXPANSIONS = 1000;
const MAX_EXPANDED_CHARS = 1_000_000;
const INNERMOST_BRACES = /\{([^{}]+)\}/;

/** A pattern with too many expansions is returned unexpanded. */
function expandBraces(pattern: string): string[] {
  const [done, pending] = [[] as string[], [pattern]];
  let work = 0;
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const group = INNERMOST_BRACES.exec(next);
    const choices = group?.[1]?.split(",") ?? [];
    work += next.length * choices.length;
    if (work > MAX_EXPANDED_CHARS || done.length >= MAX_EXPANSIONS) return [pattern];
    if (!group) done.push(next);
    else for (const choice of choices.reverse()) pending.push(next.replace(group[0], () => choice.trim()));
  }
  return [...new Set(done)];
}

function splitOutsideBraces(text: string): string[] {
  const parts: string[] = [];
  let [start, depth] = [0, 0];
  for (let i = 0; i <= text.length; i++) {
    if (text[i] === "{") depth++;
    else if (text[i] === "}") depth--;
    else if (i === text.length || (text[i] === "," && depth === 0)) {
      parts.push(text.slice(start, i).trim());
      start = i + 1;
    }
  }
  return parts;
}

const toIgnoreLines = (pattern: string): string[] =>
  expandBraces(pattern)
    .map((one) => one.replace(/\/\*\*$/, ""))
    .filter(Boolean);

/** Each pattern's expansion is limited, but a file may contain any number of patterns. */
const expandWithinLimit = <T>(patterns: string[], job: () => T): T =>
  withTimeLimit(patterns, job, { skipTimer: patterns.length < 100 });

/** Returns the patterns as they were written, or undefined if there are none or they match everything. */
export function parsePatterns(paths: unknown): string[] | undefined {
  const texts = [paths].flat(4).filter((item) => typeof item === "string");
  const patterns = texts.flatMap(splitOutsideBraces).filter(Boolean);
  const isCondition = (pattern: string): boolean => toIgnoreLines(pattern).some((line) => line !== "**");
  return expandWithinLimit(patterns, () => patterns.some(isCondition)) ? patterns : undefined;
}

/** Returns the pattern that matches a path, or one of several. A path must be relative, with forward slashes. */
type Matcher = (names: string | string[]) => string | undefined;

const matchers = new WeakMap<string[], Promise<Matcher>>();

async function compile(patterns: string[]): Promise<Matcher> {
  // This is `ignore` 7.0.5. Later releases follow git, not Claude Code, on character classes and some uses of `**`.
  const { default: ignore } = await import("ignore-as-claude-code");
  const rules = ignore();
  const isValid = (pattern: string): boolean => {
    try {
      return Boolean(ignore().add(pattern.replace(/^!/, "")).test("a"));
    } catch {
      return false; // A bracket that is never closed matches nothing.
    }
  };
  const lines = expandWithinLimit(patterns, () =>
    patterns.flatMap((mark) => toIgnoreLines(mark).map((pattern) => ({ pattern, mark }))),
  );
  return createTimeLimitedMatcher(
    lines.map(({ pattern }) => pattern),
    () => {
      for (const line of lines) if (!/[[\\]/.test(line.pattern) || isValid(line.pattern)) rules.add(line);
      return (name) => {
        const result = ignore.isPathValid(name) ? rules.test(name) : undefined;
        return result?.ignored ? result.rule?.mark : undefined;
      };
    },
  );
}

/** The patterns work as in `.gitignore`, whatever the letter case. */
export function createPatternMatcher(patterns: string[]): Promise<Matcher> {
  const matcher = matchers.get(patterns) ?? compile(patterns);
  matchers.set(patterns, matcher);
  return matcher;
}
