// Git's own files are outside the project, wherever they lie: they hold credentials, and git runs what they name.
import fs from "node:fs";
import path from "node:path";
import { tryOrUndefined } from "../system/errors.ts";
import { listFolder } from "../system/files.ts";
import { runGit } from "../system/git.ts";
import { ancestors, isInside, realPath, resolveFrom } from "../system/paths.ts";
import { findProject } from "./project.ts";
import { readOnce, type Workspace } from "./workspace.ts";

/** A disk may ignore case, and Windows also ignores trailing dots and spaces. */
const GIT_NAME = /^(\.git|git~1)[. ]*$/i;

/** Git's test for its own folder, which can have any name: `--separate-git-dir`, a bare repository, a worktree's. */
function isGitFolder(dir: string): boolean {
  const has = (name: string): boolean => fs.existsSync(path.join(dir, name));
  return GIT_NAME.test(path.basename(dir)) || (has("HEAD") && (has("commondir") || (has("objects") && has("refs"))));
}

/** Whether the real path `file` is or lies in a git folder. A checkout that is kept inside one does not count. */
export function isInGitFolder({ checkout }: Pick<Workspace, "checkout">, file: string): boolean {
  const folders = ancestors(file);
  const top = folders.indexOf(checkout);
  return (top < 0 ? folders : folders.slice(0, top)).some(isGitFolder);
}

interface Configured {
  hookFolders: string[];
  /** Configuration files, and the scripts that hooks link to. */
  files: string[];
}

function readConfigured({ env, home }: Workspace, cwd: string): Configured {
  const ask = (...args: string[]): string => {
    const run = runGit(args, { cwd, env, timeoutMs: 5000 });
    return run?.ok ? run.stdout : "";
  };
  const hooks = path.resolve(cwd, ask("rev-parse", "--git-path", "hooks").trim() || ".git/hooks");
  // The hooks that husky installs in `.husky/_` run the scripts of the same name in `.husky`.
  const hookFolders = [hooks, ...(path.basename(hooks) === "_" ? [path.dirname(hooks)] : [])].map(realPath);
  const linked = (tryOrUndefined(() => listFolder(hooks)) ?? []).filter(
    (entry) => entry.isSymbolicLink() && !path.extname(entry.name),
  );
  const settings = ask("config", "--null", "--show-origin", "--get-regexp", "^include.*\\.path$");
  const included = [...settings.matchAll(/(?:^|\0)file:([^\0]*)\0[^\0\n]*\n([^\0]*)/g)].map(
    ([, from = "", file = ""]) => resolveFrom(path.dirname(path.resolve(cwd, from)), file, home),
  );
  return { hookFolders, files: [...linked.map(({ name }) => path.join(hooks, name)), ...included].map(realPath) };
}

function isConfiguredFile(workspace: Workspace, checkout: string, file: string): boolean {
  const found = readOnce(workspace, `git files ${checkout}`, () => readConfigured(workspace, checkout));
  // Where the hooks folder is the checkout itself, only a file that could be a hook counts.
  const holds = (dir: string): boolean =>
    isInside(dir, checkout)
      ? path.dirname(file) === dir && /^[a-z][a-z\d-]*$/.test(path.basename(file))
      : isInside(dir, file);
  return found.files.includes(file) || found.hookFolders.some(holds);
}

/** Whether the real path `file` lies in a git folder, or is a hook or a configuration file of git's. It runs git. */
export function isGitFile(workspace: Workspace, file: string): boolean {
  if (isInGitFolder(workspace, file)) return true;
  const repositories = [workspace, findProject(path.dirname(file))].filter(({ inGit }) => inGit);
  return repositories.some(({ checkout }) => isConfiguredFile(workspace, checkout, file));
}
