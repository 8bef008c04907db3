import fs from "node:fs";
import path from "node:path";
import { statIfExists, valueAt } from "../../system/files.ts";
import { ancestors } from "../../system/paths.ts";
import { parseBoolean } from "../../workspace/machine-paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HostInstructions, HostLoadedFile } from "../hooks.ts";
import { foldersFromCheckout, foldersToTouchedFiles } from "../instruction-paths.ts";
import { patchedPaths, pickStrings } from "../reading/values.ts";
import { findListedFiles } from "./settings.ts";

/** OpenCode stops at the first name that exists, even if that is a folder and so loads nothing. */
const findFirst = (dir: string, names: string[]): string[] =>
  names
    .map((name) => path.join(dir, name))
    .filter(fs.existsSync)
    .slice(0, 1);

const listClaudeNames = ({ env }: Workspace): string[] =>
  parseBoolean(env.OPENCODE_DISABLE_CLAUDE_CODE) || parseBoolean(env.OPENCODE_DISABLE_CLAUDE_CODE_PROMPT)
    ? []
    : ["CLAUDE.md"];
const listNames = (workspace: Workspace): string[] => ["AGENTS.md", ...listClaudeNames(workspace), "CONTEXT.md"];

const nestedFiles = (workspace: Workspace, touched: string[]): HostLoadedFile[] =>
  foldersToTouchedFiles(workspace, touched)
    .flatMap((dir) => findFirst(dir, listNames(workspace)))
    .map((file) => ({ path: file }));

async function ownFiles(workspace: Workspace, configDir: string, touched: string[]): Promise<HostLoadedFile[]> {
  const { cwd, env, home, inGit } = workspace;
  const userDir = path.resolve(cwd, env.OPENCODE_CONFIG_DIR || configDir);
  const user = [
    ...findFirst(userDir, ["AGENTS.md"]),
    ...findFirst(path.join(home, ".claude"), listClaudeNames(workspace)),
  ];
  const readsProject = !parseBoolean(env.OPENCODE_DISABLE_PROJECT_CONFIG);
  const folders = readsProject ? (inGit ? foldersFromCheckout(workspace) : ancestors(cwd).reverse()) : [];
  // At the start, OpenCode uses only the first of these names that it finds in any of the folders.
  const project = listNames(workspace)
    .map((name) => folders.flatMap((dir) => findFirst(dir, [name])))
    .find((files) => files.length > 0);
  return [
    ...user.slice(0, 1).map((file) => ({ path: file, scope: "user" }) as const),
    ...(project ?? []).map((file) => ({ path: file })),
    ...(await findListedFiles(workspace, configDir, folders, readsProject ? folders : [userDir])),
    ...nestedFiles(workspace, touched),
  ];
}

/** The `read` tool also lists folders, which loads nothing. */
const touchedFiles = (input: unknown, cwd: string): string[] =>
  [...pickStrings(valueAt(input, "filePath")), ...patchedPaths(valueAt(input, "patchText"))]
    .map((name) => path.resolve(cwd, name))
    .filter((file) => !statIfExists(file)?.isDirectory());

export const instructions: HostInstructions = { touchedFiles, ownFiles, nestedFiles, loadingTools: ["read"] };
