// Updates the cache and the archive on request, as hooks and `carryover archive` do, rather than before a search.
import path from "node:path";
import { openFolderStore } from "../changes/folder/store.ts";
import { errorCode } from "../system/errors.ts";
import { findProject } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Pass, PassOptions } from "./indexing/pass.ts";
import { withPass } from "./indexing/run.ts";
import { planDataChange, RECORDS_FILE } from "./records.ts";
import type { SessionCache } from "./session-cache.ts";

export interface CatchUpOptions extends Pick<PassOptions, "first" | "onProgress"> {
  /** Stop after about this long, and never wait for a lock. The next call resumes the work. */
  budgetMs?: number;
}

export interface CaughtUp {
  /** False if time ran out, or another process had locked the cache. */
  done: boolean;
  /** One message for each thing that was left out. */
  problems: string[];
}

/** Records the project of each worktree that a session began in, because the worktree may be removed later. */
async function recordWorktrees({ index, workspace, records }: Pass, wait: boolean): Promise<void> {
  const found = Object.fromEntries(
    index.distinctDetails("cwd").flatMap((cwd) => {
      const project = path.isAbsolute(cwd) && !(cwd in records.worktrees) ? findProject(cwd) : undefined;
      return project && project.root !== project.checkout ? [[cwd, project.root]] : [];
    }),
  );
  if (Object.keys(found).length === 0) return;
  const change = () =>
    planDataChange(workspace, RECORDS_FILE, ({ worktrees }) => ({ worktrees: { ...worktrees, ...found } }));
  const store = openFolderStore(workspace);
  await store.write((transaction) => transaction.apply([change()]), { wait }).finally(store.close);
}

export async function catchUp(caches: SessionCache, workspace: Workspace, options: CatchUpOptions): Promise<CaughtUp> {
  const { budgetMs, ...rest } = options;
  const wait = budgetMs === undefined;
  const deadline = wait ? undefined : performance.now() + budgetMs;
  try {
    return await withPass(caches, workspace, { ...rest, deadline, verifyCopies: wait, onDisk: true }, async (pass) => {
      await recordWorktrees(pass, wait);
      return { done: !pass.unfinished, problems: pass.problems };
    });
  } catch (error) {
    if (errorCode(error) === "busy" && !wait) return { done: false, problems: [] };
    throw error;
  }
}
