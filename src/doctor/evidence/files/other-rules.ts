// Reads the rule files of Cursor and Copilot. Claude Code does not load them, but teammates' agents do.
import path from "node:path";
import { readRuleScope } from "../../../hosts/rule-files.ts";
import { MAX_FILE_BYTES } from "../../../instructions/read-file.ts";
import { isUntrusted } from "../../../instructions/untrusted.ts";
import { splitFrontMatter } from "../../../markdown/front-matter.ts";
import { withLineFeeds } from "../../../markdown/lines.ts";
import { tryOrUndefined } from "../../../system/errors.ts";
import { readText } from "../../../system/files.ts";
import { realPath } from "../../../system/paths.ts";
import { type Document, parseDocument } from "../../document.ts";
import { isGlobal, memoize, type ProjectMemory } from "../../project-memory.ts";
import { readFileTree } from "../checkout/file-tree.ts";

/** The first group is the folder that the rule belongs to. */
const RULE_FILE =
  // recheck-ignore: the input is a path that exists.
  /^(.*\/)?(?:\.cursorrules|\.cursor\/rules\/.*\.mdc|\.github\/(?:copilot-instructions|instructions\/.*\.instructions)\.md)$/;

export const readOtherRules = memoize(async (memory: ProjectMemory): Promise<Document[]> => {
  const { workspace, instructions } = memory;
  const seen = new Set(instructions.map(({ file }) => file.realPath));
  const rules: Document[] = [];
  for (const name of isGlobal(memory) ? [] : readFileTree(memory).files) {
    const [isRule, dir = ""] = RULE_FILE.exec(name) ?? [];
    if (!isRule) continue;
    const [file, folder] = [path.join(workspace.checkout, name), path.resolve(workspace.checkout, dir)];
    const real = realPath(file);
    // Teams often link one file to each tool's name for it.
    if (seen.has(real) || isUntrusted(workspace, { scope: "project", folder }, real)) continue;
    seen.add(real);
    const text = withLineFeeds(tryOrUndefined(() => readText(file, MAX_FILE_BYTES)) ?? "");
    if (!text) continue;
    const { yaml } = splitFrontMatter(text);
    const fields = yaml ? (await import("../../../markdown/yaml.ts")).parseFields(yaml).data : {};
    const { always, paths: patterns } = readRuleScope(file, fields);
    // Nothing is known of when a rule is read on demand, so it is given a pattern that no other rule has.
    const scope = { folder, patterns: always ? undefined : (patterns ?? [name]) };
    const when = always && !dir ? "start" : "touch";
    const loading = { ...scope, when, realPath: real, scope: "project", rule: true } as const;
    rules.push({ ...(await parseDocument(file, text, "loaded")), file: loading });
  }
  return rules;
});
