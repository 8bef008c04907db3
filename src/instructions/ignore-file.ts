import ignore from "ignore";
import { createTimeLimitedMatcher } from "./time-limit.ts";

/** Returns a test of whether this `.gitignore` text covers a relative path. A folder's path ends in a slash. */
export function createIgnoreMatcher(text: string): (name: string) => boolean | undefined {
  const patterns = text.split(/\r?\n/).filter((line) => line && !line.startsWith("#"));
  return createTimeLimitedMatcher(patterns, () => {
    const rules = ignore({ allowRelativePaths: true }).add(patterns);
    return (name) => rules.ignores(name);
  });
}
