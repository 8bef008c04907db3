import { parseFields } from "../markdown/yaml.ts";
import { patternsOf } from "./patterns.ts";
import type { LoadedFile } from "./types.ts";

/** What other tools call `paths`, and `paths` misspelled. */
const FOREIGN_KEY = /^(globs?|applyTo|paths?)$/i;

/** What a rule's front matter says of when it loads. */
export function conditionOf(yaml: string): Pick<LoadedFile, "patterns" | "ruleFault"> {
  const { data, error, unreadable } = parseFields(yaml);
  const patterns = patternsOf(data.paths);
  if (patterns) return { patterns };
  if (unreadable) return { ruleFault: `its front matter is not valid YAML (${error})` };
  const foreign =
    "paths" in data ? undefined : Object.keys(data).find((key) => FOREIGN_KEY.test(key) && patternsOf(data[key]));
  return foreign ? { ruleFault: `it has "${foreign}", and only "paths" counts` } : {};
}
