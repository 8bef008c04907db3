import ignore from "ignore";
import { boundedMatcher } from "./bounded.ts";

/** Returns a test of whether this `.gitignore` text covers a relative path. A folder's path ends in a slash. */
export function ignoreMatcher(text: string): (name: string) => boolean {
  const patterns = text.split(/\r?\n/).filter((line) => line && !line.startsWith("#"));
  return boundedMatcher(patterns, () => {
    const rules = ignore({ allowRelativePaths: true }).add(patterns);
    return (name) => rules.ignores(name);
  });
}
