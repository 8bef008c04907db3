// Git's files never count as the project's, because they contain credentials and can make git run programs.
import fs from "node:fs";
import path from "node:path";
import { listFolderOrEmpty } from "../system/files.ts";
import { runGit } from "../system/git.ts";
import { ancestors, isInside, realPath, resolveFrom } from "../system/paths.ts";
import { findProject } from "./project.ts";
import { readOnce, type Workspace } from "./workspace.ts";

/** A file system may ignore case, and Windows also ignores trailing dots and spaces. */
const GIT_NAME = /^(\.git|git~1)[. ]*$/i;

/** Uses git's own test, because the folder can have any name in a bare repository or with `--separate-git-dir`. */
function isGitFolder(dir: string): boolean {
  const has = (name: string): boolean => fs.existsSync(path.join(dir, name));
  return GIT_NAME.test(path.basename(dir)) || (has("HEAD") && (has("commondir") || (has("objects") && has("refs"))));
}

/** Whether the real path `file` is a git folder or is in one. A git folder above the checkout does not count. */
export function isInGitFolder({ checkout }: Pick<Workspace, "checkout">, file: string): boolean {
  const folders = ancestors(file);
  const top = folders.indexOf(checkout);
  return (top < 0 ? folders : folders.slice(0, top)).some(isGitFolder);
}

interface GitConfigFiles {
  hookFolders: string[];
  /** Configuration files, and the scripts that hooks are symlinks to. */
  files: string[];
}

function readGitConfigFiles({ env, home }: Workspace, cwd: string): GitConfigFiles {
  const git = (...args: string[]): string => {
    const run = runGit(args, { cwd, env, timeoutMs: 5000 });
    return run?.ok ? run.stdout : "";
  };
  const hooks = path.resolve(cwd, git("rev-parse", "--git-path", "hooks").trim() || ".git/hooks");
  // The hooks that husky installs in `.husky/_` run the scripts of the same name in `.husky`.
  const hookFolders = [hooks, ...(path.basename(hooks) === "_" ? [path.dirname(hooks)] : [])].map(realPath);
  const linked = listFolderOrEmpty(hooks).filter((entry) => entry.isSymbolicLink() && !path.extname(entry.name));
  const settings = git("config", "--null", "--show-origin", "--get-regexp", "^include.*\\.path$");
  const included = [...settings.matchAll(/(?:^|\0)file:([^\0]*)\0[^\0\n]*\n([^\0]*)/g)].map(
    ([, from = "", file = ""]) => resolveFrom(path.dirname(path.resolve(cwd, from)), file, home),
  );
  return { hookFolders, files: [...linked.map(({ name }) => path.join(hooks, name)), ...included].map(realPath) };
}

function isConfiguredFile(workspace: Workspace, checkout: string, file: string): boolean {
  const found = readOnce(workspace, `git files ${checkout}`, () => readGitConfigFiles(workspace, checkout));
  // If the hooks folder contains the checkout, only a file with a name like a hook's counts.
  const containsFile = (dir: string): boolean =>
    isInside(dir, checkout)
      ? path.dirname(file) === dir && /^[a-z][a-z\d-]*$/.test(path.basename(file))
      : isInside(dir, file);
  return found.files.includes(file) || found.hookFolders.some(containsFile);
}

/** Whether the real path `file` is in a git folder, or is a git hook or configuration file. This runs git. */
export function isGitFile(workspace: Workspace, file: string): boolean {
  if (isInGitFolder(workspace, file)) return true;
  const repositories = [workspace, findProject(path.dirname(file))].filter(({ inGit }) => inGit);
  return repositories.some(({ checkout }) => isConfiguredFile(workspace, checkout, file));
}
