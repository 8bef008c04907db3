import fs from "node:fs";
import path from "node:path";
import { MIB, readText, statIfExists } from "../system/files.ts";
import { ancestors, realPath } from "../system/paths.ts";

export interface Project {
  /** What memory is kept by: a repository's main checkout, else the folder itself. */
  root: string;
  /** The top of the checkout that holds the folder. It differs from `root` only in a linked worktree. */
  checkout: string;
  inGit: boolean;
}

/** Follows one of git's one-line files that name another path. */
function follow(file: string, prefix = ""): string | undefined {
  const text = statIfExists(file)?.isFile() ? readText(file, MIB)?.trim() : undefined;
  if (!text?.startsWith(prefix)) return undefined;
  return realPath(path.resolve(path.dirname(file), text.slice(prefix.length).trim()));
}

/** Anyone can write a `.git` file that names a repository, so the repository must name the worktree too. */
function mainCheckout(checkout: string): string | undefined {
  const link = path.join(checkout, ".git");
  try {
    const gitDir = follow(link, "gitdir:");
    const common = gitDir && follow(path.join(gitDir, "commondir"));
    if (!gitDir || !common || path.dirname(gitDir) !== path.join(common, "worktrees")) return undefined;
    if (follow(path.join(gitDir, "gitdir")) !== link) return undefined;
    return path.basename(common) === ".git" ? path.dirname(common) : common;
  } catch {
    return undefined; // A link that cannot be read proves nothing.
  }
}

/** The project that a folder belongs to, read from the files alone. The folder need not exist any more. */
export function findProject(dir: string): Project {
  const real = realPath(dir);
  const checkout = ancestors(real).find((folder) => fs.existsSync(path.join(folder, ".git")));
  if (!checkout) return { root: real, checkout: real, inGit: false };
  return { root: mainCheckout(checkout) ?? checkout, checkout, inGit: true };
}
