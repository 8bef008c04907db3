// The `deny` and `ask` rules under `permissions` in the settings. They only restrict, so they need no trust.
import path from "node:path";
import { landingOf } from "../changes/landing.ts";
import { patternMatcher } from "../instructions/patterns.ts";
import { valueAt } from "../system/files.ts";
import { realPath, relativePosix } from "../system/paths.ts";
import { isRepositoryScope, type SettingsFile } from "../workspace/settings.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** A tool's name, and the absolute path that its call names. */
export interface Use {
  tool: string;
  file: string | undefined;
}

/** The tools that a rule with a path covers. What may not be read may not be changed either. */
const FILE_RULES = new Map([
  ["Read", ["Read", "Write", "Edit"]],
  ["Edit", ["Write", "Edit"]],
  ["Write", ["Write"]],
]);

function parse(rule: string): { name: string; pattern?: string } {
  const open = rule.indexOf("(");
  if (open < 0 || !rule.endsWith(")")) return { name: rule };
  const pattern = rule.slice(open + 1, -1);
  return { name: rule.slice(0, open), pattern: pattern === "*" ? undefined : pattern };
}

function namesTool(name: string, tool: string): boolean {
  if (name.endsWith("*")) return tool.startsWith(name.slice(0, -1));
  if (name.startsWith("mcp__") && tool.startsWith(`${name}__`)) return true;
  return name === tool || (name === "Edit" && tool === "Write");
}

/** The folder that a pattern starts from, and the pattern as a line of a `.gitignore` in that folder. */
function anchored({ cwd, home }: Workspace, source: SettingsFile, given: string): [string, string] {
  const [not, pattern] = given.startsWith("!") ? ["!", given.slice(1)] : ["", given];
  if (pattern.startsWith("//")) return [path.parse(cwd).root, not + pattern.slice(1)];
  if (pattern.startsWith("~/")) return [home, not + pattern.slice(1)];
  if (!pattern.startsWith("/")) return [cwd, not + pattern.replace(/^\.\//, "")];
  if (isRepositoryScope(source.scope)) return [path.resolve(source.path, "../.."), given];
  return [source.scope === "user" ? path.dirname(source.path) : cwd, given];
}

async function coversFile(workspace: Workspace, source: SettingsFile, patterns: string[], file: string) {
  const byFolder = new Map<string, string[]>();
  for (const [dir, line] of patterns.map((pattern) => anchored(workspace, source, pattern))) {
    byFolder.set(dir, [...(byFolder.get(dir) ?? []), line.replace(/^(!?\/)\*\*$/, "$1*")]);
  }
  for (const [dir, lines] of byFolder) {
    const matches = await patternMatcher(lines);
    if (matches(relativePosix(dir, file)) || matches(relativePosix(realPath(dir), landingOf(file)))) return true;
  }
  return false;
}

async function covers(workspace: Workspace, source: SettingsFile, rules: string[], { tool, file }: Use) {
  const parsed = rules.map(parse);
  if (parsed.some(({ name, pattern }) => pattern === undefined && namesTool(name, tool))) return true;
  // An exception with `!` belongs to the rules of its own kind.
  for (const [kind, tools] of FILE_RULES) {
    const patterns = parsed.flatMap(({ name, pattern }) => (name === kind && pattern) || []);
    if (file && tools.includes(tool) && (await coversFile(workspace, source, patterns, file))) return true;
  }
  return false;
}

/** The settings file whose `deny` or `ask` rules cover a call. */
export async function ruleSource(workspace: Workspace, list: "deny" | "ask", use: Use): Promise<string | undefined> {
  for (const source of workspace.settings) {
    const rules = [valueAt(source.values, "permissions", list)].flat().filter((rule) => typeof rule === "string");
    if (rules.length > 0 && (await covers(workspace, source, rules, use))) return source.path;
  }
  return undefined;
}

/** Whether a hook's `if` lets it run. A condition on the input of a tool of the caller's cannot be judged, so it does. */
export async function meetsCondition(workspace: Workspace, source: SettingsFile, rule: string, use: Use) {
  const { name, pattern } = parse(rule);
  if (!namesTool(name, use.tool)) return false;
  return !pattern || !FILE_RULES.has(name) || !use.file || coversFile(workspace, source, [pattern], use.file);
}
