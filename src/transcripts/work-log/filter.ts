// Lists the sessions that edited a file or made a commit.
import { CarryoverError } from "../../system/errors.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { describeWithCommits, type Session } from "../describe-session.ts";
import type { SessionCache } from "../session-cache.ts";
import { groupNewestFirst, listSessions, type SessionOptions, withSources } from "../sessions.ts";
import { findCommitters, resolveCommit } from "./by-commit.ts";
import { createFileFilter } from "./by-file.ts";

export interface WorkLogOptions extends SessionOptions {
  /** Only sessions that edited this file, or a file in this folder, in any worktree. It need not exist any more. */
  file?: string;
  /** A relative `file` starts at the top of the checkout, instead of at the working folder. */
  fromRoot?: boolean;
  /** Only the session that made this commit, which may have any name that git understands. */
  commit?: string;
}

export async function listMatchingSessions(
  caches: SessionCache,
  workspace: Workspace,
  options: WorkLogOptions,
): Promise<Session[]> {
  const { file, commit: rev, limit, onProblem } = options;
  if (file === undefined && rev === undefined) return listSessions(caches, workspace, options);
  if (file === "") throw new CarryoverError("bad-input", "The name of the file is empty.");
  const commit = rev === undefined ? undefined : resolveCommit(workspace, rev);
  const all = await withSources(caches, workspace, options, (sources, pass) =>
    groupNewestFirst(sources).map((group) => describeWithCommits(pass, group)),
  );
  const committers = commit ? findCommitters(workspace, commit, all, onProblem) : all;
  const sessions = committers.map(({ session }) => session);
  const from = options.fromRoot ? { ...workspace, cwd: workspace.checkout } : workspace;
  return (file === undefined ? sessions : sessions.filter(createFileFilter(from, file))).slice(0, limit);
}
