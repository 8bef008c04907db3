import path from "node:path";
import { commit } from "../../changes/commit.ts";
import type { Store } from "../../changes/store.ts";
import { readAgentsMode } from "../../instructions/agents-files.ts";
import { loadInstructions } from "../../instructions/instructions.ts";
import { CarryoverError } from "../../system/errors.ts";
import { lstatIfExists, statIfExists } from "../../system/files.ts";
import { isInside, realPath } from "../../system/paths.ts";
import { type Workspace, workspaceAt } from "../../workspace/workspace.ts";
import { type RepositoryFacts, readFacts, renderInstructions } from "./instructions-text.ts";

export interface InitResult extends RepositoryFacts {
  /** The file to write, or the instruction file that is there already. */
  path: string;
  exists: boolean;
  /** The proposed instructions. It is empty if the repository shows nothing worth saying. */
  text: string;
  /** The commands that the existing instructions do not mention. */
  missing: string[];
  written: boolean;
}

/** A broken symlink counts as existing, because a write would follow it. */
const pathExists = (file: string): boolean =>
  statIfExists(path.dirname(file))?.isDirectory() === true && lstatIfExists(file) !== undefined;

/** Works out the instructions for the top of the checkout, without writing anything. */
export async function previewInit(here: Workspace): Promise<InitResult> {
  const workspace = workspaceAt(here, here.checkout);
  const { checkout, home } = workspace;
  if (isInside(checkout, realPath(home))) {
    throw new CarryoverError("bad-input", `Instructions in ${checkout} would load in every project beneath it.`, {
      hint: "Run `carryover init` in a project's folder.",
    });
  }
  const at = (name: string): string => path.join(checkout, name);
  const instructions = await loadInstructions(workspace);
  await instructions.findNestedFiles("all");
  const files = [...instructions.files(), ...instructions.waiting()].filter(({ scope }) => scope === "project");

  // A new CLAUDE.md would stop every AGENTS.md from loading, including those in other folders.
  const usesAgents =
    !instructions.agentsSkipReason &&
    readAgentsMode(workspace).value === "claude-md-or-agents-md" &&
    files.some((file) => path.basename(file.path) === "AGENTS.md");
  const agentsFiles = ["AGENTS.md", ".claude/AGENTS.md"].filter((name) => pathExists(at(name)));
  const names = ["CLAUDE.md", ".claude/CLAUDE.md", ...(instructions.agentsSkipReason ? [] : agentsFiles)];
  const existing = names.map(at).find(pathExists);

  const facts = await readFacts(workspace);
  const existingText = files.map(({ content }) => content).join("\n");
  return {
    path: existing ?? at(usesAgents ? "AGENTS.md" : "CLAUDE.md"),
    exists: existing !== undefined,
    text: renderInstructions(facts, existing ? [] : agentsFiles),
    missing: existing ? facts.commands.flatMap(({ run }) => (existingText.includes(run) ? [] : run)) : [],
    written: false,
    ...facts,
  };
}

/** Writes the instructions as a change that can be undone, unless an instruction file already exists. */
export async function init(workspace: Workspace, store: Store, actor: string): Promise<InitResult> {
  const result = await previewInit(workspace);
  if (result.exists || !result.text) return result;
  const { change } = await commit(
    store,
    { folders: [workspace.autoMemory.dir], actor, action: "init" },
    async (draft) => {
      if ((await draft.read(result.path)) === null) await draft.write(result.path, result.text);
    },
  );
  return { ...result, exists: !change, written: change !== undefined };
}
