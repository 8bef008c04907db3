// Finds the sessions that edited a file or a folder, in any worktree of its project.

import fs from "node:fs";
import path from "node:path";
import { cachedByText } from "../../system/collections.ts";
import { ancestors, isInside, resolveFrom } from "../../system/paths.ts";
import { isSamePath, normaliseCase, storedPath } from "../../system/spelling.ts";
import { findProject } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Session } from "../describe-session.ts";

/** Claude Code makes its worktrees here, inside the main checkout. */
const NESTED_WORKTREE = /^\.claude[\\/]worktrees[\\/][^\\/]+[\\/]/;

/** Returns the top of the checkout that a removed folder was in, or undefined if it was an ordinary subfolder. */
function findRemovedCheckout(cwd: string, root: string): string | undefined {
  if (isInside(root, cwd) && !/worktree/i.test(path.relative(root, cwd))) return undefined;
  // If the session began in a subfolder of the checkout, the project has a folder of that relative path.
  const removed = ancestors(cwd).filter((dir) => !fs.existsSync(dir));
  return removed.findLast((top) => fs.existsSync(path.join(root, path.relative(top, cwd))));
}

/** A file that was deleted has no spelling on the disk, so it may have been recorded in another. */
const covers = (dir: string, file: string): boolean =>
  isInside(dir, file) || ancestors(file).some((one) => isSamePath(one, dir));

/** Returns a function that tells whether a session edited `given` or a file inside it. The file need not exist. */
export function createFileFilter(workspace: Workspace, given: string): (session: Session) => boolean {
  const target = storedPath(resolveFrom(workspace.cwd, given, workspace.home));
  const isHere = !workspace.inGit && isInside(storedPath(workspace.checkout), target);
  const { root, checkout } = findProject(isHere ? storedPath(workspace.checkout) : target);
  const wanted = path.join(root, path.relative(checkout, target));
  // Looking at the disk for every edited file is slow, so those that do not contain the name are ruled out first.
  const names = [target, path.resolve(workspace.cwd, given)].map((one) =>
    normaliseCase(path.sep + path.basename(one) + path.sep),
  );
  const hasName = (file: string): boolean =>
    wanted === root || names.some((name) => normaliseCase(file + path.sep).includes(name));
  const real = cachedByText(storedPath);
  const inMainCheckout = cachedByText((file) => {
    const found = findProject(real(file));
    return found.root === root
      ? path.join(root, path.relative(found.checkout, real(file)).replace(NESTED_WORKTREE, ""))
      : file;
  });

  return ({ files, cwd, project }) => {
    // A session belongs to the project even after its worktree was removed, or after the project was moved.
    const removed =
      isSamePath(project ?? "", root) && cwd && !fs.existsSync(cwd) ? findRemovedCheckout(cwd, root) : undefined;
    return files.some((file) => {
      if (!path.isAbsolute(file) || !hasName(file)) return false;
      const moved = removed && isInside(removed, file) ? path.join(root, path.relative(removed, file)) : file;
      return covers(target, real(file)) || covers(wanted, inMainCheckout(file)) || covers(wanted, moved);
    });
  };
}
