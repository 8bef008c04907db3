import fs from "node:fs";
import path from "node:path";
import { commitIn, recordOutsideChanges } from "../../changes/commit.ts";
import { unfollow } from "../../changes/folder/following.ts";
import { isNoteFile, nameOf } from "../../notes/names.ts";
import type { Notebook } from "../../notes/notebook.ts";
import type { Caches } from "../../recall/caches.ts";
import { findProjects } from "../../recall/projects.ts";
import { eraseNotes } from "../../recall/upkeep.ts";
import { CarryoverError } from "../../system/errors.ts";
import { listFolder } from "../../system/files.ts";
import { realPath, resolveFrom } from "../../system/paths.ts";
import { projectFolder } from "../../workspace/auto-memory.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Confirmation, type Left, removeIfEmpty } from "../deletion.ts";
import { sharersOf } from "../shared-folder.ts";
import { storedSessions } from "../stored-sessions.ts";
import { moveFiles, transcriptRoutes } from "./files.ts";
import { carried, draftMerge, moveHistory, type Route } from "./notes.ts";
import { reassignment, sessionsThatMoved } from "./sessions.ts";

export interface Relink {
  from: string;
  to: string;
  memoryDir: string;
  notes: string[];
  sessions: string[];
  left: Left[];
  /** False for a plan that was not carried out. */
  done: boolean;
}

export type RelinkOptions = Confirmation<Relink>;

/** The path as Claude Code knew it. It may since have become a link to the new place, or lie under one. */
function formerRoot(workspace: Workspace, given: string): string {
  const spelt = resolveFrom(workspace.cwd, given, workspace.home).replace(/(?<=.)[\\/]$/, "");
  const from = fs.existsSync(projectFolder(workspace, spelt))
    ? spelt
    : path.join(realPath(path.dirname(spelt)), path.basename(spelt));
  if (from !== workspace.root && (realPath(from) === workspace.root || listFolder(from).length === 0)) return from;
  throw new CarryoverError(
    "bad-input",
    from === workspace.root ? `${from} is this project.` : `${from} is still there.`,
    {
      hint: "Name the path that this project used to have. To move notes between two projects, use `carryover move`.",
    },
  );
}

/** Brings over the notes, history and sessions of the path that this project used to have. */
export async function relink(
  caches: Caches,
  workspace: Workspace,
  { store, dir, actor }: Notebook,
  oldPath: string,
  { confirm }: RelinkOptions,
): Promise<Relink> {
  const roots: Route = [formerRoot(workspace, oldPath), workspace.root];
  const [from, to] = roots;
  const oldDir = path.join(projectFolder(workspace, from), "memory");
  const isSameFolder = realPath(oldDir) === realPath(dir);
  const sharers = isSameFolder ? [] : sharersOf(oldDir, from, await findProjects(caches, workspace));
  const takesNotes = !isSameFolder && sharers.length === 0;
  const files = takesNotes ? (await store.list(oldDir)).map((file) => file.path) : [];
  const sessions = sessionsThatMoved(workspace, await storedSessions(caches, workspace), roots);

  const plan: Relink = {
    from,
    to,
    memoryDir: dir,
    notes: files.flatMap((file) => (isNoteFile(oldDir, file) ? nameOf(oldDir, file) : [])),
    sessions: sessions.map(({ sessionId }) => sessionId),
    left: sharers.length > 0 ? [{ path: oldDir, reason: `it also holds the notes of ${sharers.join(" and ")}` }] : [],
    done: false,
  };
  if (files.length + sessions.length === 0) {
    throw new CarryoverError("not-found", `There are no notes or sessions for ${from} to bring over.`, {
      hint: "`carryover projects` lists the paths that have some.",
    });
  }
  if (confirm && !(await confirm(plan))) return plan;

  const folders: Route = [oldDir, dir];
  await store.write(async (transaction) => {
    if (takesNotes) await recordOutsideChanges(transaction, oldDir);
    const past = takesNotes ? await transaction.history(oldDir) : [];
    const { result: places } = await commitIn(
      transaction,
      { folders: [dir, oldDir], actor, action: "relink" },
      async (draft) => {
        const records = reassignment(workspace, sessions);
        if (sessions.length > 0) await draft.write(records.path, records.after);
        return takesNotes ? draftMerge(draft, folders) : new Map<string, string>();
      },
    );
    await moveHistory(transaction, past, { folders, roots, places });
    if (takesNotes) unfollow(workspace, [oldDir]);
  });

  const others = files.filter((file) => !file.endsWith(".md")).map((file): Route => [file, carried(file, folders)]);
  const routes = [...others, ...transcriptRoutes(workspace, sessions, roots)];
  const left = [...plan.left, ...moveFiles(routes)];
  for (const folder of new Set([...routes.map(([file]) => path.dirname(file)), oldDir, path.dirname(oldDir)]))
    removeIfEmpty(folder);
  if (takesNotes) await eraseNotes(caches, [oldDir]);
  await storedSessions(caches, workspace); // The cache learns where the transcripts are.
  return { ...plan, left, done: true };
}
