import fs from "node:fs";
import path from "node:path";
import { type CommitOptions, commitInTransaction, recordOutsideChanges } from "../../changes/commit.ts";
import { untrackFolders } from "../../changes/folder/tracked-folders.ts";
import type { NoteFolder } from "../../notes/folder.ts";
import { coversGlobalFolder } from "../../notes/global-folder.ts";
import { isNoteFile, noteName } from "../../notes/names.ts";
import type { Caches } from "../../search/caches.ts";
import { eraseNotes } from "../../search/erase-notes.ts";
import { CarryoverError } from "../../system/errors.ts";
import { listFolder } from "../../system/files.ts";
import { realPath, resolveFrom } from "../../system/paths.ts";
import { isSamePath, storedPath } from "../../system/spelling.ts";
import { findProjects } from "../../transcripts/projects.ts";
import { planDataChange, RECORDS_FILE } from "../../transcripts/records.ts";
import { claudeProjectDir, defaultMemoryDir, ownMemoryDir } from "../../workspace/auto-memory.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Confirmation, type Left, removeIfEmpty } from "../deletion.ts";
import { findSharers } from "../sharing/other-projects.ts";
import { listStoredSessions } from "../stored-sessions.ts";
import { findMovedSessions, findNotesLeftInHosts, moveFiles, planTranscriptMoves } from "./files.ts";
import { draftFolderMerge, movedPath, moveHistory, type PathMove } from "./notes.ts";
import { progressPath, readUnfinishedRelinks, serializeProgress } from "./progress.ts";

export interface Relink {
  from: string;
  to: string;
  memoryDir: string;
  notes: string[];
  sessions: string[];
  left: Left[]; // The files and folders that stay in the old location, each with the reason.
  /** False for a plan that was not carried out. */
  done: boolean;
}

export type RelinkOptions = Confirmation<Relink>;

/** The sync operations that a relink needs. They are passed in because upkeep/ may not import sync/. */
export interface RelinkSync {
  isSynced(from: string): boolean;
  /** If there is a sync state to move, returns a marker file that the relink's change must create. */
  prepare(from: string, dir: string, movedNotes: string | undefined): Promise<string | undefined>;
  /** Moves the sync state to the new path, if the marker file exists. */
  follow(): Promise<void>;
}

/** Returns the old path as Claude Code knew it. It, or a parent, may now be a symlink to the new location. */
function resolveOldPath(workspace: Workspace, given: string): string {
  const typed = resolveFrom(workspace.cwd, given, workspace.home).replace(/(?<=.)[\\/]$/, "");
  const isInterrupted = readUnfinishedRelinks(workspace).some(({ from }) => from === typed);
  if (isSamePath(typed, workspace.root) && (workspace.autoMemory.decomposed || isInterrupted)) return workspace.root;
  const isKnown =
    [claudeProjectDir(workspace, typed), ownMemoryDir(workspace, typed)].some(fs.existsSync) || isInterrupted;
  const from = isKnown ? typed : path.join(realPath(path.dirname(typed)), path.basename(typed));
  if (from !== workspace.root && (realPath(from) === workspace.root || listFolder(from).length === 0)) return from;
  throw new CarryoverError("bad-input", `${from} is ${from === workspace.root ? "this project" : "still there"}.`, {
    hint: "Name the path that this project used to have. To move notes between two projects, use `carryover move`.",
  });
}

/** Moves the notes, history, sessions and sync state from the project's old path. */
export async function relink(
  caches: Caches,
  workspace: Workspace,
  { store, dir, actor }: NoteFolder,
  oldPath: string,
  { confirm }: RelinkOptions,
  sync: RelinkSync,
): Promise<Relink> {
  // Taking the lock finishes a change that was killed halfway. Any other failure is reported by the write below.
  await store.write(async () => undefined, { wait: false }).catch(() => undefined);
  const roots: PathMove = [resolveOldPath(workspace, oldPath), workspace.root];
  const [from, to] = roots;
  // If only the memory folder's name changes, the sessions and the sync state are already in the right place.
  const staysPut = from === to;
  const unfinished = readUnfinishedRelinks(workspace).find((one) => one.from === from);
  const oldDir =
    unfinished?.oldDir ??
    (staysPut ? workspace.autoMemory.decomposed?.from : undefined) ??
    [ownMemoryDir(workspace, from)].find(fs.existsSync) ??
    defaultMemoryDir(workspace, from);
  const isSameFolder = storedPath(oldDir) === storedPath(dir);
  const projects = isSameFolder ? undefined : await findProjects(caches, workspace);
  const sharers = projects ? await findSharers(workspace, store, oldDir, from, projects) : [];
  if (!isSameFolder && coversGlobalFolder(workspace, oldDir)) sharers.push("the global scope");
  const movesNotes = !isSameFolder && sharers.length === 0;
  const files = movesNotes ? (await store.list(oldDir)).map((file) => file.path) : [];
  const sessions = staysPut ? [] : findMovedSessions(workspace, await listStoredSessions(caches, workspace), roots);
  const notes = files.flatMap((file) => (isNoteFile(oldDir, file) ? noteName(oldDir, file) : []));

  const plan: Relink = {
    from,
    to,
    memoryDir: dir,
    notes: [...new Set([...(unfinished?.notes ?? []), ...notes])],
    sessions: [...new Set([...(unfinished?.sessions ?? []), ...sessions.map(({ sessionId }) => sessionId)])],
    left: [
      ...(sharers.length > 0
        ? [{ path: oldDir, reason: `it also contains the notes of ${sharers.join(" and ")}` }]
        : []),
      ...(await findNotesLeftInHosts(workspace, roots)),
    ],
    done: false,
  };
  if (files.length + sessions.length === 0 && !unfinished && !sync.isSynced(from)) {
    throw new CarryoverError("not-found", `There are no notes or sessions for ${from} to relink.`, {
      hint: "`carryover projects` lists the paths that have notes or sessions.",
    });
  }
  if (confirm && !(await confirm(plan))) return plan;

  const folders: PathMove = [oldDir, dir];
  const nonMarkdown = files
    .filter((file) => !file.endsWith(".md"))
    .map((file): PathMove => [file, movedPath(file, folders)]);
  const routes = [
    ...new Map([...(unfinished?.routes ?? []), ...nonMarkdown, ...planTranscriptMoves(workspace, sessions, roots)]),
  ];
  const marker = staysPut
    ? undefined
    : await sync.prepare(from, dir, isSameFolder || notes.length > 0 ? oldDir : undefined);
  const progress = progressPath(workspace);
  await store.write(async (transaction) => {
    if (movesNotes) await recordOutsideChanges(transaction, oldDir);
    const history = movesNotes ? await transaction.history(oldDir) : [];
    const earlier = new Set(unfinished?.changes);
    const changesToMove = unfinished ? history.filter(({ id }) => earlier.has(id)) : history;
    const options: CommitOptions = { folders: [dir, oldDir], actor, action: "relink", unrecorded: [progress] };
    const { result: places } = await commitInTransaction(transaction, options, async (draft) => {
      const added = Object.fromEntries(sessions.map(({ sessionId }) => [sessionId, to]));
      const records = planDataChange(workspace, RECORDS_FILE, ({ moved }) => ({ moved: { ...moved, ...added } }));
      if (sessions.length > 0) await draft.write(records.path, records.after);
      if (marker) await draft.write(marker, "");
      const hasMarkdown = files.length > nonMarkdown.length;
      const places = [...(unfinished?.places ?? []), ...(hasMarkdown ? await draftFolderMerge(draft, folders) : [])];
      const changes = changesToMove.map(({ id }) => id);
      const rest = { from, to, oldDir, notes: plan.notes, sessions: plan.sessions, changes, places, routes };
      await draft.write(progress, serializeProgress(workspace, from, rest));
      return new Map(places);
    });
    await moveHistory(transaction, changesToMove, { folders, roots, places });
    if (movesNotes) untrackFolders(workspace, [oldDir]);
  });

  await sync.follow();
  const left = [...plan.left, ...moveFiles(routes)];
  for (const folder of new Set([...routes.map(([file]) => path.dirname(file)), oldDir, path.dirname(oldDir)]))
    removeIfEmpty(folder);
  if (movesNotes) await eraseNotes(caches, [oldDir]);
  await listStoredSessions(caches, workspace); // This updates the transcripts' paths in the cache.
  await store.write(async (transaction) => {
    const before = await transaction.read(progress);
    await transaction.apply([{ path: progress, before, after: serializeProgress(workspace, from) }]);
  });
  return { ...plan, left, done: true };
}
