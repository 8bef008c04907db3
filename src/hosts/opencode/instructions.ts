import path from "node:path";
import { valueAt } from "../../system/files.ts";
import { switchOf } from "../../workspace/places.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HostInstructions, OwnFile } from "../hooks.ts";
import { firstIn, foldersFromTop, foldersOnTheWay, strings } from "../own-files.ts";
import { patchedPaths } from "../reading/values.ts";

function ownFiles(workspace: Workspace, configDir: string, touched: string[]): OwnFile[] {
  const { env, home } = workspace;
  const readsClaude = !switchOf(env.OPENCODE_DISABLE_CLAUDE_CODE) && !switchOf(env.OPENCODE_DISABLE_CLAUDE_CODE_PROMPT);
  const names = readsClaude ? ["AGENTS.md", "CLAUDE.md"] : ["AGENTS.md"];
  const user = [...firstIn(configDir, ["AGENTS.md"]), ...firstIn(path.join(home, ".claude"), names.slice(1))];
  // At the start, OpenCode uses only the first of these names that it finds in any of the folders.
  const project = names
    .map((name) => foldersFromTop(workspace).flatMap((dir) => firstIn(dir, [name])))
    .find((files) => files.length > 0);
  return [
    ...user.slice(0, 1),
    ...(project ?? []),
    ...foldersOnTheWay(workspace, touched).flatMap((dir) => firstIn(dir, names)),
  ].map((file) => ({ path: file }));
}

const touchedFiles = (input: unknown, cwd: string): string[] => [
  ...strings(valueAt(input, "filePath")).map((name) => path.resolve(cwd, name)),
  ...patchedPaths(valueAt(input, "patchText")).map((name) => path.resolve(cwd, name.trim())),
];

export const instructions: HostInstructions = { touchedFiles, ownFiles };
