// Limits the time that pattern matching may take. The matching libraries backtrack, so a repository's pattern could
// otherwise run for ever.
import { createContext, Script } from "node:vm";
import { CarryoverError, errorCode } from "../system/errors.ts";
import { clip } from "../system/format.ts";

const TIME_LIMIT_MS = 2000;
/** The processor time that a match may take without counting as slow. Each pattern adds a little. */
const ALLOWANCE_MS = 0.5;
const ALLOWANCE_PER_PATTERN_MS = 0.002;
/** Starting the timer costs more than a usual match, so it is skipped if the worst case has fewer steps than this. */
const MAX_UNTIMED_STEPS = 1e9;
const NAMES_PER_TIMER = 100;

const script = new Script("job()");
let context: { job?: () => unknown } | undefined;
/** The time spent beyond the allowances. All patterns share it, so many slow matches cannot add up to a hang. */
let excessMs = 0;

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const countWildcards = (pattern: string): number => pattern.split(/\*+/).length - 1;

function tooSlowError(patterns: string[]): CarryoverError {
  excessMs = 0;
  const countSpecialChars = (pattern: string): number => pattern.replace(/[\w./-]/g, "").length;
  const worst = patterns.reduce((a, b) => (countSpecialChars(b) > countSpecialChars(a) ? b : a), "");
  return new CarryoverError("bad-input", `The pattern ${clip(worst, 400)} takes too long to match.`, {
    hint: "Write it with fewer wildcards and alternatives.",
  });
}

/** Runs `job`, which compiles `patterns` or matches them against some names, and throws if that takes too long. */
export function withTimeLimit<T>(patterns: string[], job: () => T, { skipTimer = false, names = 1 } = {}): T {
  const before = cpuMs();
  let result: T;
  try {
    if (skipTimer) result = job();
    else {
      context ??= createContext();
      result = script.runInContext(Object.assign(context, { job }), { timeout: TIME_LIMIT_MS });
    }
  } catch (error) {
    throw errorCode(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? tooSlowError(patterns) : error;
  }
  const allowance = names * (ALLOWANCE_MS + ALLOWANCE_PER_PATTERN_MS * patterns.length);
  excessMs = Math.max(0, excessMs + cpuMs() - before - allowance);
  if (excessMs > TIME_LIMIT_MS) throw tooSlowError(patterns);
  return result;
}

/**
 * Compiles and matches within the time limit. It assumes `.gitignore` syntax, in which only `*` backtracks. Given several
 * names, the matcher returns the first result.
 */
export function createTimeLimitedMatcher<T>(
  patterns: string[],
  compile: () => (name: string) => T | undefined,
): (names: string | string[]) => T | undefined {
  const sizes = new Map<number, number>();
  for (const pattern of patterns) {
    const wildcards = countWildcards(pattern);
    sizes.set(wildcards, (sizes.get(wildcards) ?? 0) + pattern.length ** 2);
  }
  const worstSteps = (name: string): number =>
    [...sizes].reduce((sum, [wildcards, size]) => sum + size * (name.length + 1) ** Math.max(1, wildcards), 0);
  const match = withTimeLimit(patterns, compile, { skipTimer: worstSteps("") < MAX_UNTIMED_STEPS / 1000 });
  return (given) => {
    const names = typeof given === "string" ? [given] : given;
    for (let from = 0; from < names.length; from += NAMES_PER_TIMER) {
      const batch = names.slice(from, from + NAMES_PER_TIMER);
      const skipTimer = batch.reduce((sum, name) => sum + worstSteps(name), 0) < MAX_UNTIMED_STEPS;
      const job = () => batch.reduce<T | undefined>((found, name) => found ?? match(name), undefined);
      const found = withTimeLimit(patterns, job, { skipTimer, names: batch.length });
      if (found !== undefined) return found;
    }
    return undefined;
  };
}
