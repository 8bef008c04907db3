import fs from "node:fs";
import path from "node:path";
import type { Store } from "../../changes/store.ts";
import { HOSTS } from "../../hosts/index.ts";
import { HOSTS_WITH_MEMORY } from "../../hosts/names.ts";
import { isNoteFile, noteName } from "../../notes/names.ts";
import type { Caches } from "../../search/caches.ts";
import { eraseNotes } from "../../search/erase-notes.ts";
import { addTo } from "../../system/collections.ts";
import { CarryoverError } from "../../system/errors.ts";
import { listFolder } from "../../system/files.ts";
import { count } from "../../system/format.ts";
import { isInside } from "../../system/paths.ts";
import { eraseSessions } from "../../transcripts/erase.ts";
import { findProjects } from "../../transcripts/projects.ts";
import { claudeProjectDir } from "../../workspace/auto-memory.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Confirmation, checkMayDelete, type Deleted, Deletion, type Left, removeIfEmpty } from "../deletion.ts";
import { listStoredSessions, type StoredSession } from "../stored-sessions.ts";
import { countChanges, eraseCarryoverData, findAgentFolders } from "./carryover-data.ts";
import { addMemoryFolders } from "./memory-folder.ts";
import { keepHostFiles, keepHostFolders, keepUnreadable } from "./other-hosts.ts";
import { countPrompts, promptHistoryPath, removePrompts } from "./prompt-history.ts";
import { selectProject, selectSession } from "./selection.ts";

export interface Purge {
  /** Null if only one session is purged. */
  project: string | null;
  notes: string[];
  /** The sessions of all hosts. Each is removed from the cache and the archive. */
  sessions: string[];
  /** `prompts` counts lines of `history.jsonl`, and `changes` counts changes in carryover's history. */
  prompts: number;
  changes: number;
  deletes: Deleted[];
  left: Left[];
  /** False for a plan that was not carried out. */
  done: boolean;
}

export interface PurgeOptions extends Confirmation<Purge> {
  /** A folder in the project, or a project's former path. The default is this project. */
  path?: string;
  /** Purge only this session. */
  session?: string;
}

/** The project's sync. It is stopped before anything is deleted, or the next sync would restore the notes. */
export interface ProjectSync {
  /** The copies that stay on the remote. */
  copies: Left[];
  stop(): Promise<unknown>;
}

interface Dependencies {
  caches: Caches;
  store: Store;
  syncOf(workspace: Workspace, root: string): Promise<ProjectSync | undefined>;
}

/** Reports the other files in the project's folder as kept, apart from other projects' sessions. */
function keepUnrelatedFiles(deletion: Deletion, dir: string, all: StoredSession[]): void {
  const deleted = new Set(deletion.items.map((item) => item.path));
  const owners = new Map(all.flatMap((session) => session.transcripts.map((file) => [file, session.project])));
  for (const { name } of listFolder(dir)) {
    const file = path.join(dir, name);
    if (name === "memory" || deleted.has(file) || owners.get(file) || owners.has(`${file}.jsonl`)) continue;
    if (owners.has(file)) deletion.leave(file, "its project is unknown; --session ID removes it");
    else deletion.leave(file, "it is not part of a session");
  }
}

/** Finds Claude Code's debug logs, task lists and shell environments. Their names start with the session's id. */
function sideFilesBySession({ configDir }: Workspace): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const dir of ["debug", "tasks", "todos", "session-env"].map((name) => path.join(configDir, name))) {
    for (const { name } of listFolder(dir)) {
      const id = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/.exec(name)?.[0];
      if (id) addTo(files, id, path.join(dir, name));
    }
  }
  return files;
}

/** A transcript that was copied to another project has the same id, and must not be deleted with this one. */
function withoutOthersCopies(deletion: Deletion, session: StoredSession, owns: (folder: unknown) => boolean) {
  const others = session.copies.filter(({ cwd }) => cwd && !owns(cwd));
  for (const { path: file, cwd } of others) deletion.leave(file, `it is a copy for ${cwd}; carryover stops reading it`);
  const isInOtherProject = (file: string): boolean => others.some((copy) => isInside(path.dirname(copy.path), file));
  return { ...session, transcripts: session.transcripts.filter((file) => !isInOtherProject(file)) };
}

/** Keeps the sessions of a missing subfolder, or of a missing folder with the same remote. */
function keepMissingFolders(deletion: Deletion, root: string, all: StoredSession[]): void {
  const related = all.filter(({ project, listedIn }) => project && (listedIn === root || isInside(root, project)));
  for (const project of new Set(related.map((session) => session.project ?? root))) {
    if (project === root || fs.existsSync(project)) continue;
    deletion.leave(project, "it is gone and may have been a separate project; purge that path to delete its sessions");
  }
}

export async function purge(
  { caches, store, syncOf }: Dependencies,
  workspace: Workspace,
  options: PurgeOptions,
): Promise<Purge> {
  checkMayDelete(workspace, "purge");
  if (options.session !== undefined && options.path !== undefined)
    throw new CarryoverError("bad-input", "Give a project's path or a session's id, not both.");
  const [deletion, sideFiles] = [new Deletion(workspace), sideFilesBySession(workspace)];
  const all = await listStoredSessions(caches, workspace, (host) => keepUnreadable(deletion, workspace, host));
  const { root, sessions, isPrompt, owns } =
    options.session === undefined ? selectProject(workspace, all, options.path) : selectSession(all, options.session);

  for (const session of sessions) {
    if (session.host === "claude-code") {
      for (const file of sideFiles.get(session.sessionId) ?? []) deletion.add("transcript", file);
      deletion.addSession(root ? withoutOthersCopies(deletion, session, owns) : session);
    } else keepHostFiles(deletion, session);
  }
  let memoryDirs: string[] = [];
  if (root) {
    memoryDirs = await addMemoryFolders(deletion, store, workspace, root, await findProjects(caches, workspace));
    keepUnrelatedFiles(deletion, claudeProjectDir(workspace, root), all);
    keepMissingFolders(deletion, root, all);
    await keepHostFolders(deletion, workspace, root, all);
  }
  const agentDirs = findAgentFolders(workspace, owns);
  for (const dir of agentDirs.filter(fs.existsSync))
    deletion.leave(dir, "a subagent's notes are in the working folder");
  const sync = root ? await syncOf(workspace, root) : undefined;
  const history = promptHistoryPath(workspace);
  const { prompts, torn } = countPrompts(history, isPrompt, root ?? sessions[0]?.sessionId ?? "");
  if (torn > 0) deletion.leave(history, `${count(torn, "line")} that may belong to this purge cannot be parsed`);
  const notes: string[] = [];
  for (const dir of memoryDirs) {
    for (const file of (await store.changes(dir)).files)
      if (isNoteFile(dir, file.path)) notes.push(noteName(dir, file.path));
  }

  const plan: Purge = {
    project: root,
    notes,
    sessions: sessions.map(({ sessionId }) => sessionId),
    prompts: prompts > 0 && deletion.checkInside(history) ? prompts : 0,
    changes: root ? await countChanges(store, workspace, { root, memoryDirs, agentDirs }) : 0,
    deletes: deletion.items,
    left: [...deletion.left, ...(sync?.copies ?? [])],
    done: false,
  };
  const isEmpty = !sync && plan.sessions.length + plan.prompts + plan.changes + plan.deletes.length === 0;
  // Notes that were deleted by hand stay in the cache until their folder is searched again.
  // The owner of a host's folder that is gone cannot be known, so all of those leave the cache.
  const hostDirs = HOSTS_WITH_MEMORY.map((host) => HOSTS[host].transcriptsDir(workspace));
  if (isEmpty && root && (memoryDirs.length > 0 || hostDirs.some(fs.existsSync)))
    await eraseNotes(caches, [...memoryDirs, ...hostDirs]);
  if (isEmpty || (options.confirm && !(await options.confirm(plan)))) return plan;

  await sync?.stop();
  // Delete under the lock, so that no note is saved into a half-deleted folder.
  await store.write(async () => {
    if (plan.prompts > 0) removePrompts(history, isPrompt);
    deletion.run();
  });
  for (const item of plan.deletes) if (item.kind !== "snapshots") removeIfEmpty(path.dirname(item.path));
  if (sessions.length > 0) await eraseSessions(caches, workspace, plan.sessions);
  if (root)
    await eraseNotes(caches, [
      ...hostDirs,
      ...(await eraseCarryoverData(store, workspace, { root, memoryDirs, agentDirs })),
    ]);
  return { ...plan, done: true };
}
