// Work on the cache and the archive that is asked for, not done on the way to a search.
import fs from "node:fs";
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { folderStore } from "../changes/folder/store.ts";
import type { Plan } from "../changes/plan.ts";
import { CarryoverError, codeOf } from "../system/errors.ts";
import { isInside } from "../system/paths.ts";
import { copyName } from "../transcripts/archive-files.ts";
import { dataChange, RECORDS } from "../transcripts/records.ts";
import { archiveDir } from "../transcripts/retention.ts";
import { findProject } from "../workspace/project.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { copiesOf, deleteCopies, removeFromCache } from "./archiving.ts";
import type { Caches } from "./caches.ts";
import { dropDigest } from "./digest.ts";
import type { Pass, PassOptions } from "./pass.ts";
import { runPass, startPass } from "./session-index.ts";
import type { Source } from "./source.ts";

export interface CatchUpOptions extends Pick<PassOptions, "first" | "onProgress"> {
  /** Stop after about this long, and never wait for a lock. The next call goes on from there. */
  budgetMs?: number;
}

export interface CaughtUp {
  /** False if time ran out, or another process held the cache. */
  done: boolean;
  /** Why anything was left out. */
  problems: string[];
}

/** Records the project of each worktree that a session began in, while the worktree can still tell. */
async function recordWorktrees({ index, workspace, records }: Pass, wait: boolean): Promise<void> {
  const found = Object.fromEntries(
    index.distinct("cwd").flatMap((cwd) => {
      const project = path.isAbsolute(cwd) && !(cwd in records.worktrees) ? findProject(cwd) : undefined;
      return project && project.root !== project.checkout ? [[cwd, project.root]] : [];
    }),
  );
  if (Object.keys(found).length === 0) return;
  const plan = (): Plan => [
    dataChange(workspace, RECORDS, ({ worktrees }) => ({ worktrees: { ...worktrees, ...found } })),
  ];
  const store = folderStore(workspace);
  await store.write((transaction) => transaction.apply(plan()), { wait }).finally(store.close);
}

export async function catchUp(caches: Caches, workspace: Workspace, options: CatchUpOptions): Promise<CaughtUp> {
  const { budgetMs, ...rest } = options;
  const wait = budgetMs === undefined;
  const deadline = wait ? undefined : performance.now() + budgetMs;
  try {
    return await caches.sessions.use(
      async (index) => {
        const pass = await runPass(startPass(index, workspace, { ...rest, deadline, checksCopies: wait }));
        await recordWorktrees(pass, wait);
        return { done: !pass.unfinished, problems: pass.problems };
      },
      { wait, onDisk: true },
    );
  } catch (error) {
    if (codeOf(error) === "busy" && !wait) return { done: false, problems: [] };
    throw error;
  }
}

/** Takes the notes at or under `paths` out of the cache, and rewrites its file so that no free page keeps a trace. */
export function eraseNotes(caches: Caches, paths: string[]): Promise<void> {
  return caches.notes.use(
    (index) => {
      index.write(() => {
        const erased = index.docs().filter(({ key }) => paths.some((dir) => isInside(dir, key)));
        for (const dir of new Set(erased.map(({ scope }) => scope))) dropDigest(index, dir);
        index.remove(erased);
      });
      index.memo.clear();
      index.compact();
    },
    { onDisk: true },
  );
}

/** Deletes the copies, then what the cache has: after a kill in between, the next pass finishes. */
export async function eraseSources(pass: Pass, sources: Source[]): Promise<void> {
  const dir = archiveDir(pass.workspace);
  await deleteCopies(
    pass,
    sources.map((source) => source.copy ?? copyName(source)),
  );
  removeFromCache(pass, sources);
  pass.index.compact();
  const kept = copiesOf(sources).find((copy) => fs.existsSync(path.join(dir, copy)));
  if (kept) throw new CarryoverError("forbidden", `Cannot delete ${kept} from ${dir}.`);
}

/** Takes sessions out of the cache and the archive, and keeps them out even if their transcripts stay. */
export async function eraseSessions(caches: Caches, workspace: Workspace, ids: string[]): Promise<void> {
  const erased = new Set(ids);
  await applyPlan(workspace, () => [
    dataChange(workspace, RECORDS, ({ purged, moved }) => ({
      purged: [...new Set([...purged, ...ids])],
      moved: Object.fromEntries(Object.entries(moved).filter(([id]) => !erased.has(id))),
    })),
  ]);
  await caches.sessions.use(
    async (index) => {
      const pass = await runPass(startPass(index, workspace, { headsOnly: true }));
      await eraseSources(
        pass,
        index.docs().filter(({ session }) => erased.has(session)),
      );
    },
    { onDisk: true },
  );
}
