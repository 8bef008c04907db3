import { parsePatterns } from "../../instructions/patterns.ts";
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { parseFields } from "../../markdown/yaml.ts";
import type { Repository } from "./repository.ts";

/** A folder, and the names of the rules in it. */
const PLACES: [string, RegExp][] = [
  ["", /^(\.(cursor|windsurf|cline|roo)rules|GEMINI\.md|CONVENTIONS\.md)$/],
  [".cursor/rules", /\.mdc?$/],
  [".github", /^copilot-instructions\.md$/],
  [".github/instructions", /\.instructions\.md$/],
  [".windsurf/rules", /\.md$/],
  [".clinerules", /\.md$/],
  [".junie", /^guidelines\.md$/],
];

/** A rule that was written for another tool. */
export interface OtherRule {
  /** From the top of the repository. */
  from: string;
  text: string;
  /** It holds for all work. Otherwise it is for `paths`, or is read on demand. */
  always: boolean;
  paths?: string[];
}

export function findOtherRules(repository: Repository): OtherRule[] {
  const rules = PLACES.flatMap(([folder, name]) => repository.files(name, folder)).flatMap((from) => {
    const { yaml, body } = splitFrontMatter(repository.text(from) ?? "");
    const { globs, applyTo, alwaysApply, trigger = "always_on" } = parseFields(yaml).data;
    const paths = alwaysApply === true ? undefined : parsePatterns(globs ?? applyTo);
    const always = !paths && alwaysApply !== false && trigger === "always_on";
    return body.trim() ? { from, text: body.trim(), always, paths } : [];
  });
  // Teams often keep one text under each tool's name.
  return rules.filter((rule) => rules.find(({ text }) => text === rule.text) === rule);
}
