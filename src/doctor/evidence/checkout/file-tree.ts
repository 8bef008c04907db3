// Lists the files in the checkout.
import fs from "node:fs";
import path from "node:path";
import { fingerprint } from "../../../changes/fingerprint.ts";
import { createIgnoreMatcher } from "../../../instructions/ignore-file.ts";
import { addTo } from "../../../system/collections.ts";
import { tryOrUndefined } from "../../../system/errors.ts";
import { readTextOrEmpty } from "../../../system/files.ts";
import { relativePosix } from "../../../system/paths.ts";
import { memoize, type ProjectMemory } from "../../project-memory.ts";

export const MAX_FOLDERS = 20_000;

/** Names are relative to the checkout, with forward slashes. */
export interface FileTree {
  files: string[];
  /** The paths of files and folders, by base name. */
  byName: Map<string, string[]>;
  /** Folders whose content is unknown: those that are ignored, symlinked or unreadable, and nested repositories. */
  unscanned: string[];
  /** False if the scan stopped at `MAX_FOLDERS`. Nothing can be reported as missing then. */
  complete: boolean;
}

/** Whether the project has a path or a command. A look-up returns undefined if it cannot tell. */
export interface Presence {
  found: boolean;
  /** For one that is missing, its likely new name. */
  suggestion?: string;
  /** The path's first folder does not exist here, and is not a common one such as `src`. */
  hasUnknownRoot?: boolean;
}

export const readFileTree = memoize(({ workspace: { checkout } }: ProjectMemory): FileTree => {
  const ignores = createIgnoreMatcher(readTextOrEmpty(path.join(checkout, ".gitignore")));
  const submodules = readTextOrEmpty(path.join(checkout, ".gitmodules")).matchAll(/^[ \t]*path *= *(\S(?:.*\S)?)/gm);
  const unscanned = Array.from(submodules, ([, dir = ""]) => dir);
  const tree: FileTree = { files: [], byName: new Map(), unscanned, complete: true };
  const queue = [""];
  for (const [i, dir] of queue.entries()) {
    if (i >= MAX_FOLDERS) return { ...tree, complete: false };
    const entries = tryOrUndefined(() => fs.readdirSync(`${checkout}/${dir}`, { withFileTypes: true }));
    if (!entries || (dir && entries.some(({ name }) => name === ".git"))) {
      tree.unscanned.push(dir.slice(0, -1));
      continue;
    }
    for (const entry of entries) {
      if (entry.name === ".git") continue;
      const name = dir + entry.name;
      addTo(tree.byName, entry.name, name);
      if (entry.isSymbolicLink()) tree.unscanned.push(name);
      if (!entry.isDirectory()) tree.files.push(name);
      else if (entry.name === "node_modules" || ignores(`${name}/`)) tree.unscanned.push(name);
      else queue.push(`${name}/`);
    }
  }
  return tree;
});

/** Returns a hash that changes whenever a file or folder is added, removed or renamed. */
export const identifyFileTree = memoize((memory: ProjectMemory): string =>
  fingerprint(JSON.stringify({ ...readFileTree(memory), byName: [...readFileTree(memory).byName.values()] })),
);

/** Returns the `names` that are below `folder`, relative to it. They are the checkout's files unless others are given. */
export function listNamesBelow(memory: ProjectMemory, folder: string, names = readFileTree(memory).files): string[] {
  const prefix = relativePosix(memory.workspace.checkout, folder).replace(/.$/, "$&/");
  return names.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length));
}

export const hasPath = (memory: ProjectMemory, name: string): boolean =>
  readFileTree(memory).byName.get(path.posix.basename(name))?.includes(name) ?? false;

const readIgnoreFiles = memoize((memory: ProjectMemory) =>
  (readFileTree(memory).byName.get(".gitignore") ?? []).map((name) => ({
    dir: name.slice(0, -".gitignore".length),
    ignores: createIgnoreMatcher(readTextOrEmpty(path.join(memory.workspace.checkout, name))),
  })),
);

/** Whether a `.gitignore` covers the name, so that a clone is not expected to have it. */
export const isIgnored = (memory: ProjectMemory, name: string): boolean =>
  readIgnoreFiles(memory).some(
    ({ dir, ignores }) => name.startsWith(dir) && ignores(`${name.slice(dir.length) || "."}/`),
  );
