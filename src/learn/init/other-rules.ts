import { readRuleScope } from "../../hosts/rule-files.ts";
import { splitFrontMatter } from "../../markdown/front-matter.ts";
import { parseFields } from "../../markdown/yaml.ts";
import type { Repository } from "./repository.ts";

/** Where other tools keep their rules: a folder, and a pattern for the file names in it. */
const PLACES: [string, RegExp][] = [
  ["", /^(\.(cursor|windsurf|cline|roo)rules|GEMINI\.md|QWEN\.md|CONVENTIONS\.md)$/],
  [".cursor/rules", /\.mdc?$/],
  [".github", /^copilot-instructions\.md$/],
  [".github/instructions", /\.instructions\.md$/],
  [".windsurf/rules", /\.md$/],
  [".clinerules", /\.md$/],
  [".junie", /^guidelines\.md$/],
];

const RETIRED = /^[#>* ]{0,9}DEPRECATED\b/m;
const OPENING_CHARS = 200;

/** A rule that was written for another tool. */
export interface OtherRule {
  /** The file's path, relative to the top of the repository. */
  from: string;
  text: string;
  /** Whether the rule always applies. If not, it applies to `paths` or is read on demand. */
  always: boolean;
  paths?: string[];
}

export function findOtherRules(repository: Repository): OtherRule[] {
  const rules = PLACES.flatMap(([folder, name]) => repository.files(name, folder)).flatMap((from) => {
    const { yaml, body } = splitFrontMatter(repository.text(from) ?? "");
    const isRule = body.trim() !== "" && !/\/readme\.md$/i.test(from) && !RETIRED.test(body.slice(0, OPENING_CHARS));
    return isRule ? { from, text: body.trim(), ...readRuleScope(from, parseFields(yaml).data) } : [];
  });
  // Teams often keep a copy of the same text for each tool.
  return rules.filter((rule) => rules.find(({ text }) => text === rule.text) === rule);
}
