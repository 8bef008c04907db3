import path from "node:path";
import { foldersBetween } from "../../instructions/locations.ts";
import { parsePatterns } from "../../instructions/patterns.ts";
import { listFolderOrEmpty, valueAt } from "../../system/files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HostInstructions, HostLoadedFile } from "../hooks.ts";
import { withImports } from "../imports.ts";
import { foldersFromCheckout } from "../instruction-paths.ts";
import { patchedPaths, pickStrings } from "../reading/values.ts";
import { listRuleFiles, matchesEveryFile, readRuleFields } from "../rule-files.ts";

const NAMES = /^(?:agents|claude|gemini)\.md$/i;
const RULE_ENDING = ".instructions.md";
const MAX_IMPORT_DEPTH = 8;
/** Unlike in Claude Code, a mention in a comment or in brackets counts, and a final full stop is left out. */
// recheck-ignore: The search for closing backticks fails at most once for each of the 20 lengths.
const CODE_OR_IMPORT = /(`{1,20})[\s\S]*?\1|(?<![\w@])@([\w./-]{0,1000}[\w-])(?![\w./-]{0,1000}[\w#])/g;

const withOwnImports = (file: string, root: string) => withImports(file, root, MAX_IMPORT_DEPTH, CODE_OR_IMPORT);

function listNamedFiles(dir: string, root: string, withClaudeFolder: boolean): string[] {
  const names = listFolderOrEmpty(dir).flatMap(({ name }) => (NAMES.test(name) ? name : []));
  return [...names, ".github/copilot-instructions.md", ...(withClaudeFolder ? [".claude/CLAUDE.md"] : [])].flatMap(
    (name) => (/^gemini/i.test(name) ? path.join(dir, name) : withOwnImports(path.join(dir, name), root)),
  );
}

const listRules = (dir: string): string[] => [
  ...listRuleFiles(path.join(dir, ".github/instructions"), RULE_ENDING, true),
  ...listRuleFiles(path.join(dir, ".claude/rules"), ".md", true),
];

/** Patterns are relative to the top of the checkout, wherever the rule is. One with no slash matches a file's name. */
async function readGlobs(rule: string): Promise<string[] | undefined> {
  const { applyTo, paths } = await readRuleFields(rule);
  const patterns = parsePatterns(applyTo ?? paths);
  if (!patterns || matchesEveryFile(patterns)) return undefined;
  return patterns.map((pattern) => (pattern.includes("/") ? pattern : `**/${pattern}`));
}

async function ownFiles(workspace: Workspace, configDir: string, touched: string[]): Promise<HostLoadedFile[]> {
  const { checkout, cwd, env } = workspace;
  const atStart = foldersFromCheckout(workspace);
  const onTheWay = new Set(touched.flatMap((file) => foldersBetween(checkout, file)));
  const nested = [...onTheWay].filter((dir) => !atStart.includes(dir));
  const added = (env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS ?? "").split(",").flatMap((dir) => dir.trim() || []);
  const named = [
    ...withOwnImports(path.join(configDir, "copilot-instructions.md"), configDir),
    // At the top and in the working folder, Copilot CLI does not look for `.claude/CLAUDE.md`.
    ...[...atStart, ...nested].flatMap((dir) => listNamedFiles(dir, checkout, dir !== checkout && dir !== cwd)),
  ];
  const rules = [
    ...listRuleFiles(path.join(configDir, "instructions"), RULE_ENDING, true),
    ...[checkout, cwd, ...nested].flatMap(listRules),
    ...added
      .map((dir) => path.resolve(cwd, dir))
      .flatMap((dir) => [...listRules(dir), ...listRuleFiles(dir, RULE_ENDING, true)]),
  ];
  const files: HostLoadedFile[] = named.map((file) => ({ path: file }));
  for (const rule of new Set(rules)) files.push({ path: rule, globs: await readGlobs(rule) });
  return files;
}

function touchedFiles(input: unknown, cwd: string): string[] {
  const patches = pickStrings(input, valueAt(input, "input"), valueAt(input, "patch"));
  const names = [...pickStrings(valueAt(input, "path")), ...patches.flatMap(patchedPaths)];
  return names.map((name) => path.resolve(cwd, name.trim()));
}

export const instructions: HostInstructions = {
  // Copilot CLI cuts a tool hook's text at 10 KiB, and drops a much longer answer at the start.
  maxAnswerBytes: (_, { kind }) => (kind === "touch" ? 10_000 : 120_000),
  touchedFiles,
  ownFiles,
  loadingTools: ["Read", "view"],
};
