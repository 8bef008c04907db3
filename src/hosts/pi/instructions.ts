import path from "node:path";
import { valueAt } from "../../system/files.ts";
import { ancestors, isInside } from "../../system/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HostInstructions, HostLoadedFile } from "../hooks.ts";
import { findFirstFile, listOverriddenFiles } from "../instruction-paths.ts";
import { pickStrings } from "../reading/values.ts";

const FILE_NAMES = ["AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md", "CLAUDE.MD"];

/** pi loads one file from each folder up to the top of the disk. It follows no imports and loads no nested files. */
function ownFiles({ cwd, root, checkout }: Workspace, configDir: string): HostLoadedFile[] {
  // A worktree inside its main checkout hides that checkout's file of the same name.
  const [inWorktree] = root !== checkout && isInside(root, checkout) ? findFirstFile(checkout, FILE_NAMES) : [];
  const hidden = inWorktree && path.join(root, path.basename(inWorktree));
  const files = [configDir, ...ancestors(cwd).reverse()].flatMap((dir) => findFirstFile(dir, FILE_NAMES));
  const prompts = ["SYSTEM.md", "APPEND_SYSTEM.md"].map((name) => path.join(configDir, name));
  return [...new Set([...prompts, ...files])].filter((file) => file !== hidden).map((file) => ({ path: file }));
}

const touchedFiles = (input: unknown, cwd: string): string[] =>
  pickStrings(valueAt(input, "path")).map((name) => path.resolve(cwd, name));

export const instructions: HostInstructions = {
  touchedFiles,
  ownFiles,
  hiddenFiles: ({ cwd }, configDir) => listOverriddenFiles([configDir, ...ancestors(cwd)]),
};
