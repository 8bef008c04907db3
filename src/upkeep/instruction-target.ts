// Chooses the file for an instruction. A new CLAUDE.md or CLAUDE.local.md silently stops AGENTS.md from loading, so the
// choice depends on which files load now.
import fs from "node:fs";
import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import { resolveWriteTarget } from "../changes/write-target.ts";
import { readAgentsMode } from "../instructions/agents-files.ts";
import { readExcludes } from "../instructions/excludes.ts";
import { loadInstructions } from "../instructions/instructions.ts";
import { MAX_FILE_BYTES } from "../instructions/read-file.ts";
import { parseRuleFrontMatter } from "../instructions/rule-front-matter.ts";
import { toRulePatterns } from "../instructions/rule-paths.ts";
import { splitFrontMatter } from "../markdown/front-matter.ts";
import { findGeneratedNotice } from "../markdown/generated.ts";
import { checkNewName, slugify } from "../notes/names.ts";
import { validateText } from "../notes/validate.ts";
import { CarryoverError } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { clip } from "../system/format.ts";
import { isInside, relativePosix } from "../system/paths.ts";
import { existingSpelling } from "../system/spelling.ts";
import { requireUtf8 } from "../system/utf8.ts";
import { userSettingsPath } from "../workspace/settings.ts";
import { requireInProject } from "../workspace/trust.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";

export interface Destination {
  to: "project" | "local" | "user" | "rule";
  /** For a rule, the glob patterns of the files that it applies to. */
  paths?: string[];
  /** For a rule, the name of its file. */
  name?: string;
}

export interface InstructionTarget {
  path: string;
  /** Text that the file needs before any instruction, such as imports or front matter. */
  preamble: string;
  seenBy: string;
  /** The file is personal, so git must ignore it. */
  isPrivate?: true;
}

const SEEN_BY_TEAM = "everyone who works on this project, once it is committed";

/** Finds the AGENTS.md files that load now, and that a new top-level CLAUDE.md would stop from loading. */
async function findAgentsFilesAtRisk(workspace: Workspace): Promise<{ start: string[]; nested: string[] }> {
  const instructions = await loadInstructions(workspaceAt(workspace, workspace.checkout));
  if (instructions.agentsSkipReason || readAgentsMode(workspace).value !== "claude-md-or-agents-md")
    return { start: [], nested: [] };
  await instructions.findNestedFiles("all");
  const [start = [], nested = []] = [instructions.files(), instructions.waiting()].map((files) =>
    files.flatMap((file) => (path.basename(file.path) === "AGENTS.md" && !file.importedBy ? [file.path] : [])),
  );
  return { start, nested };
}

async function projectTarget(workspace: Workspace): Promise<InstructionTarget> {
  const { start, nested } = await findAgentsFilesAtRisk(workspace);
  const both = readAgentsMode(workspace).value === "claude-md-and-agents-md";
  const names = start.length + nested.length > 0 ? ["AGENTS.md"] : both ? ["CLAUDE.md", "AGENTS.md"] : ["CLAUDE.md"];
  const choices = names.flatMap((name) => [name, `.claude/${name}`]).map((name) => path.join(workspace.checkout, name));
  // If the project is the home folder, its .claude/CLAUDE.md is the user-level file, so skip it.
  const existing = choices.find((file) => fs.existsSync(file) && path.dirname(file) !== workspace.configDir);
  return { path: existing ?? choices[0] ?? "", preamble: "", seenBy: SEEN_BY_TEAM };
}

async function localTarget(workspace: Workspace): Promise<InstructionTarget> {
  const { checkout } = workspace;
  const { start, nested } = await findAgentsFilesAtRisk(workspace);
  const wouldStopLoading = nested[0] ?? start.find((file) => !isInside(checkout, file));
  if (wouldStopLoading) {
    const setting = 'pluginConfigs["agents-md@builtin"].options.instructionFiles';
    throw new CarryoverError("conflict", `A CLAUDE.local.md would stop ${wouldStopLoading} from loading.`, {
      hint: `To load both, set ${setting} to "claude-md-and-agents-md" in ${userSettingsPath(workspace)}.`,
    });
  }
  const preamble = start.map((file) => `@${relativePosix(checkout, file)}\n`).join("");
  return {
    path: path.join(checkout, "CLAUDE.local.md"),
    preamble,
    seenBy: "only you, in this checkout",
    isPrivate: true,
  };
}

export const formatRuleFrontMatter = (patterns: string[]): string =>
  `---\npaths:\n${patterns.map((pattern) => `  - ${JSON.stringify(pattern)}\n`).join("")}---\n`;

async function ruleTarget({ checkout, cwd, home }: Workspace, { paths, name }: Destination) {
  await validateText([...(paths ?? []), name ?? ""].join(" "));
  const patterns = await toRulePatterns(paths, { folder: checkout, cwd, home });
  const chosenName = name?.replace(/\.md$/, "");
  if (chosenName !== undefined) checkNewName(chosenName);
  const slug = slugify(patterns.join(" ")) || "rule";
  const names = chosenName === undefined ? [slug, `${slug}-${fingerprint(patterns.join()).slice(0, 6)}`] : [chosenName];
  const rules = path.join(checkout, ".claude", "rules");
  const files = names.map((one) => existingSpelling(path.join(rules, `${one}.md`), rules));
  const file = files.find((one) => {
    const text = readText(one);
    if (text === undefined) return true;
    return parseRuleFrontMatter(splitFrontMatter(text).yaml ?? "").patterns?.join() === patterns.join();
  });
  const hint = "Use another --name.";
  if (!file)
    throw new CarryoverError("conflict", `${files.at(-1)} is a rule for other paths.`, {
      hint,
      plain: { hint: "Rename that file, or choose another scope." },
    });
  const seenBy = `${SEEN_BY_TEAM}, when their agent opens ${patterns.join(", ")}`;
  return { path: file, preamble: fs.existsSync(file) ? "" : formatRuleFrontMatter(patterns), seenBy };
}

async function chooseTarget(workspace: Workspace, destination: Destination): Promise<InstructionTarget> {
  const { to, paths } = destination;
  if (to !== "rule" && paths?.length)
    throw new CarryoverError("bad-input", "Only a rule has paths.", {
      hint: "Use --to rule.",
      plain: { hint: "Choose the scope Rule." },
    });
  const userFile = path.join(workspace.configDir, "CLAUDE.md");
  if (to === "user") return { path: userFile, preamble: "", seenBy: "only you, in all your projects" };
  const choose = new Map(Object.entries({ project: projectTarget, local: localTarget, rule: ruleTarget })).get(to);
  if (!choose)
    throw new CarryoverError("bad-input", `"${to}" is not a scope.`, { hint: "Use project, local, user or rule." });
  const target = await choose(workspace, destination);
  requireInProject(workspace, target.path, resolveWriteTarget(target.path));
  return target;
}

/** Returns the file for `destination`. Throws if a line written there would be overwritten or would never load. */
export async function resolveInstructionTarget(workspace: Workspace, destination: Destination) {
  const target = await chooseTarget(workspace, destination);
  const { path: file } = target;
  const notice = findGeneratedNotice(requireUtf8(file, readText(file, MAX_FILE_BYTES) ?? ""));
  if (notice) {
    const message = `${file} is marked as generated, so a change would be lost: ${clip(notice, 200)}`;
    throw new CarryoverError("conflict", message, {
      hint: "Change the source that it is generated from, or choose another scope with --to.",
      plain: { hint: "Change the source that it is generated from, or choose another scope." },
    });
  }
  const glob = (await readExcludes(workspace))(file);
  if (glob) {
    throw new CarryoverError("conflict", `${file} matches ${glob} in claudeMdExcludes, so it would not load.`, {
      hint: "Remove that pattern, or choose another scope with --to.",
      plain: { hint: "Remove that pattern, or choose another scope." },
    });
  }
  return target;
}
