import { parseFields } from "../markdown/yaml.ts";
import { parsePatterns } from "./patterns.ts";
import type { LoadedFile } from "./types.ts";

/** Matches the keys that other tools use for `paths`, and misspellings of it. */
const WRONG_KEY = /^(globs?|applyTo|paths?)$/i;

/** Reads a rule's patterns from its front matter. If it seems to have some that are ignored, `ruleFault` says why. */
export function parseRuleFrontMatter(yaml: string): Pick<LoadedFile, "patterns" | "ruleFault"> {
  const { data, error, unreadable } = parseFields(yaml);
  const patterns = parsePatterns(data.paths);
  if (patterns) return { patterns };
  if (unreadable) return { ruleFault: `its front matter is not valid YAML (${error})` };
  const wrongKey =
    "paths" in data ? undefined : Object.keys(data).find((key) => WRONG_KEY.test(key) && parsePatterns(data[key]));
  return wrongKey ? { ruleFault: `it has "${wrongKey}", and only "paths" counts` } : {};
}
