// Matches calls against the `deny` and `ask` permission rules. These only restrict, so they need no trust.
import path from "node:path";
import { resolveWriteTarget } from "../../changes/write-target.ts";
import { createPatternMatcher } from "../../instructions/patterns.ts";
import { groupBy } from "../../system/collections.ts";
import { valueAt } from "../../system/files.ts";
import { realPath, relativePosix, splitDrive } from "../../system/paths.ts";
import { isRepositoryScope, type SettingsFile } from "../../workspace/settings.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** A tool's name, and the absolute path that its call names. */
export interface ToolUse {
  tool: string;
  file: string | undefined;
}

/** The tools that each kind of path rule covers. A file that may not be read may not be changed either. */
const FILE_RULES = new Map([
  ["Read", ["Read", "Write", "Edit"]],
  ["Edit", ["Write", "Edit"]],
  ["Write", ["Write"]],
]);

function parseRule(rule: string): { name: string; pattern?: string } {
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

/** Returns the folder that a pattern is relative to, and the pattern as a `.gitignore` line in that folder. */
function anchorPattern({ cwd, home }: Workspace, source: SettingsFile, rule: string): [string, string] {
  const [not, pattern] = rule.startsWith("!") ? ["!", rule.slice(1)] : ["", rule];
  const onDrive = splitDrive(pattern);
  if (onDrive) return [onDrive[0], not + onDrive[1]];
  if (pattern.startsWith("//")) return [path.parse(cwd).root, not + pattern.slice(1)];
  if (pattern.startsWith("~/")) return [home, not + pattern.slice(1)];
  if (!pattern.startsWith("/")) return [cwd, not + pattern.replace(/^\.\//, "")];
  if (isRepositoryScope(source.scope)) return [path.resolve(source.path, "../.."), rule];
  return [source.scope === "user" ? path.dirname(source.path) : cwd, rule];
}

async function coversFile(workspace: Workspace, source: SettingsFile, patterns: string[], file: string) {
  const anchored = patterns.map((pattern) => anchorPattern(workspace, source, pattern));
  for (const [dir, group] of groupBy(anchored, ([dir]) => dir)) {
    const matches = await createPatternMatcher(group.map(([, line]) => line.replace(/^(!?\/)\*\*$/, "$1*")));
    if (matches(relativePosix(dir, file))) return true;
    if (matches(relativePosix(realPath(dir), resolveWriteTarget(file)))) return true;
  }
  return false;
}

async function coversCall(workspace: Workspace, source: SettingsFile, rules: string[], { tool, file }: ToolUse) {
  const parsed = rules.map(parseRule);
  if (parsed.some(({ name, pattern }) => pattern === undefined && namesTool(name, tool))) return true;
  // An exception with `!` applies only to rules of the same kind.
  for (const [kind, tools] of FILE_RULES) {
    const patterns = parsed.flatMap(({ name, pattern }) => (name === kind && pattern) || []);
    if (file && tools.includes(tool) && (await coversFile(workspace, source, patterns, file))) return true;
  }
  return false;
}

/** Returns the path of the first settings file whose `deny` or `ask` rules cover a call. */
export async function findRuleFile(workspace: Workspace, list: "deny" | "ask", use: ToolUse) {
  for (const source of workspace.settings) {
    const rules = [valueAt(source.values, "permissions", list)].flat().filter((rule) => typeof rule === "string");
    if (rules.length > 0 && (await coversCall(workspace, source, rules, use))) return source.path;
  }
  return undefined;
}

/** Whether a hook's `if` matches a call. Only file paths can be checked, so any other pattern counts as a match. */
export async function meetsCondition(workspace: Workspace, source: SettingsFile, rule: string, use: ToolUse) {
  const { name, pattern } = parseRule(rule);
  if (!namesTool(name, use.tool)) return false;
  return !pattern || !FILE_RULES.has(name) || !use.file || coversFile(workspace, source, [pattern], use.file);
}
