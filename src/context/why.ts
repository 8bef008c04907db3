import { loadInstructions } from "../instructions/instructions.ts";
import type { SearchDepth } from "../instructions/nested-folders.ts";
import { entryExists } from "../instructions/read-file.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { CarryoverError } from "../system/errors.ts";
import { resolveFrom } from "../system/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { buildContext } from "./context.ts";
import { type Explanation, explainSkipped } from "./explanation.ts";
import { explainFile, type WhyInput } from "./why-file.ts";
import { explainWords } from "./why-words.ts";

/** Explains the file that `query` names, or each line with its words. Also lists invalid settings, a possible cause. */
export async function why(
  workspace: Workspace,
  notes: NoteFolder,
  query: string,
  touched: string[],
  depth: SearchDepth = "project",
): Promise<Explanation[]> {
  if (!query.trim())
    throw new CarryoverError("bad-input", "There is nothing to explain.", { hint: "Give a path, or some words." });
  const candidates = [workspace.cwd, notes.dir].map((dir) => resolveFrom(dir, query, workspace.home));
  const instructions = await loadInstructions(workspace);
  for (const file of touched) await instructions.touch(file);
  await instructions.findNestedFiles(depth, candidates);
  const context = await buildContext(workspace, instructions, notes);
  const input: WhyInput = { workspace, context, notes, touched };

  const known = new Set([...context.files, ...context.skipped].map((file) => file.path));
  const isPathQuery = (file: string): boolean => known.has(file) || (entryExists(file) && /[./\\]/.test(query));
  const file = candidates.find(isPathQuery);
  const answers = file ? await explainFile(input, file) : await explainWords(input, query);
  if (answers.length === 0 && depth !== "all") return why(workspace, notes, query, touched, "all");
  const settings = context.skipped.filter(({ cause, path: other }) => cause === "bad-settings" && other !== file);
  return [...answers, ...settings.map(explainSkipped)];
}
