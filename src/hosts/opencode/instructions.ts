import path from "node:path";
import { valueAt } from "../../system/files.ts";
import { parseBoolean } from "../../workspace/machine-paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HostInstructions, HostLoadedFile } from "../hooks.ts";
import { findFirstFile, foldersFromCheckout, foldersToTouchedFiles, pickStrings } from "../instruction-paths.ts";
import { patchedPaths } from "../reading/values.ts";

function ownFiles(workspace: Workspace, configDir: string, touched: string[]): HostLoadedFile[] {
  const { env, home } = workspace;
  const readsClaude =
    !parseBoolean(env.OPENCODE_DISABLE_CLAUDE_CODE) && !parseBoolean(env.OPENCODE_DISABLE_CLAUDE_CODE_PROMPT);
  const names = readsClaude ? ["AGENTS.md", "CLAUDE.md"] : ["AGENTS.md"];
  const ownUserFile = findFirstFile(configDir, ["AGENTS.md"]);
  const user = ownUserFile.length > 0 ? ownUserFile : findFirstFile(path.join(home, ".claude"), names.slice(1));
  // At the start, OpenCode uses only the first of these names that it finds in any of the folders.
  const project = names
    .map((name) => foldersFromCheckout(workspace).flatMap((dir) => findFirstFile(dir, [name])))
    .find((files) => files.length > 0);
  const nested = foldersToTouchedFiles(workspace, touched).flatMap((dir) => findFirstFile(dir, names));
  return [...user, ...(project ?? []), ...nested].map((file) => ({ path: file }));
}

const touchedFiles = (input: unknown, cwd: string): string[] => [
  ...pickStrings(valueAt(input, "filePath")).map((name) => path.resolve(cwd, name)),
  ...patchedPaths(valueAt(input, "patchText")).map((name) => path.resolve(cwd, name.trim())),
];

export const instructions: HostInstructions = { touchedFiles, ownFiles };
