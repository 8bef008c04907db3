// Looks at the folders beside a project. They are read once for all the projects in the same parent folder.
import fs from "node:fs";
import path from "node:path";
import { addTo } from "../../../system/collections.ts";
import { tryOrUndefined } from "../../../system/errors.ts";
import { listFolderOrEmpty } from "../../../system/files.ts";
import { isInside } from "../../../system/paths.ts";
import { findProject } from "../../../workspace/project.ts";
import { readOnce, type Workspace } from "../../../workspace/workspace.ts";
import { listScriptsIn } from "./manifests.ts";

const MAX_SIBLINGS = 500;

/** Maps the lower-case name of each folder in the project's parent to its path and its project root. */
function listSiblings(workspace: Workspace): Map<string, { dir: string; root: string }> {
  const { root, home, managedDir, dataDir, configDir } = workspace;
  const parent = path.dirname(root);
  return readOnce(workspace, `siblings ${parent}`, () => {
    const dirs = listFolderOrEmpty(parent)
      .filter((entry) => !entry.isFile() && !entry.name.startsWith("."))
      .map(({ name }) => path.join(parent, name))
      .filter((dir) => ![home, managedDir, dataDir, configDir].some((own) => isInside(dir, own)))
      .slice(0, MAX_SIBLINGS);
    return new Map(dirs.map((dir) => [path.basename(dir).toLowerCase(), { dir, root: findProject(dir).root }]));
  });
}

const listSiblingDirs = (workspace: Workspace): string[] =>
  readOnce(workspace, `sibling paths ${workspace.root}`, () =>
    Array.from(listSiblings(workspace).values(), ({ dir }) => dir),
  );

/** Returns the lower-case names of the folders in the project's parent. */
export const listSiblingNames = (workspace: Workspace): Set<string> => new Set(listSiblings(workspace).keys());

/** The name may be in any case. A folder of this project, such as a worktree, does not count as a sibling. */
export function findSiblingByName(workspace: Workspace, name: string): string | undefined {
  const found = listSiblings(workspace).get(name.toLowerCase());
  return found && found.root !== workspace.root ? found.dir : undefined;
}

/** Groups `dirs` by the keys that `listKeys` returns for each, and caches the result under `name`. */
function groupSiblings(workspace: Workspace, name: string, dirs: string[], listKeys: (dir: string) => string[]) {
  return readOnce(workspace, `siblings ${path.dirname(workspace.root)}\0${name}`, () => {
    const index = new Map<string, string[]>();
    for (const dir of dirs) for (const key of new Set(listKeys(dir))) addTo(index, key, dir);
    return index;
  });
}

function siblingsWithPath(workspace: Workspace, parts: string[]): string[] {
  let [dirs, folder] = [listSiblingDirs(workspace), ""];
  for (const name of parts) {
    if (dirs.length === 0) break;
    const entries = (dir: string): string[] => tryOrUndefined(() => fs.readdirSync(path.join(dir, folder))) ?? [];
    dirs = groupSiblings(workspace, `/${folder}`, dirs, entries).get(name) ?? [];
    folder += `${name}/`;
  }
  return dirs;
}

function siblingsWithScript(workspace: Workspace, command: string): string[] {
  if (/^(?:make|just) /.test(command)) return [];
  const script = command.split(" ").at(-1) ?? "";
  return groupSiblings(workspace, "scripts", listSiblingDirs(workspace), listScriptsIn).get(script) ?? [];
}

/** Returns up to two siblings that have this file or package script. A path may start with the sibling's own name. */
export function findSiblingsContaining(workspace: Workspace, name: string, kind: "path" | "command"): string[] {
  const parts = path.posix
    .normalize(name.replace(/[:#].*/, ""))
    .split("/")
    .filter(Boolean);
  const candidates = kind === "path" ? siblingsWithPath(workspace, parts) : siblingsWithScript(workspace, name);
  const named = kind === "path" && parts.length > 1 && findSiblingByName(workspace, parts[0] ?? "");
  const found = new Set(named && fs.existsSync(path.join(path.dirname(named), ...parts)) ? [named] : []);
  for (const dir of candidates) {
    if (found.size === 2) break;
    if (findSiblingByName(workspace, path.basename(dir))) found.add(dir);
  }
  return [...found];
}
