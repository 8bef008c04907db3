// Records each change to a project file, so that a rewind can undo it and can detect changes by others.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { Plan } from "../../changes/plan.ts";
import { resolveWriteTarget } from "../../changes/write-target.ts";
import { changedSinceReadError, tryOrUndefined } from "../../system/errors.ts";
import { lstatIfExists, readBytes, statIfExists } from "../../system/files.ts";
import { ancestors, isInside, realPath } from "../../system/paths.ts";
import { isInMissingHome } from "../../workspace/machine-paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { checkFileAccess, readUtf8File } from "../guards/file-access.ts";
import { type FileState, type Snapshot, writeRecords } from "../log/log.ts";
import type { SessionState } from "../state.ts";
import { currentPromptId } from "./checkpoints.ts";
import { encodeSnapshot } from "./snapshot-records.ts";
import { hashContent, storeText } from "./snapshot-storage.ts";

export function fileMode(file: string): number | undefined {
  const stats = statIfExists(file);
  return stats && stats.mode & 0o7777;
}

function addSnapshot({ rootLog, startup }: SessionState, snapshot: Snapshot): Snapshot {
  writeRecords(rootLog, encodeSnapshot(rootLog, startup.machine, snapshot));
  rootLog.snapshots.push(snapshot);
  return snapshot;
}

/**
 * Stores `text`, the current content of the file. A rewind needs only the first text of each turn, so the file is
 * copied again in the same turn only if someone else changed it, or if `fullCopy` is set.
 */
function takeSnapshot(state: SessionState, toolPath: string, text: string | null, after?: FileState, fullCopy = false) {
  const { rootLog, startup } = state;
  const [file, prompt] = [resolveWriteTarget(toolPath), currentPromptId(rootLog)];
  const before = { digest: hashContent(text), mode: fileMode(file) };
  const last = rootLog.snapshots.findLast((snapshot) => snapshot.path === file);
  const isUnchanged = (last?.after?.digest ?? before.digest) === before.digest;
  const isStored = !fullCopy && last?.prompt === prompt && !last.isEditReport && isUnchanged;
  const { copy, chunks } = isStored ? last : storeText(startup.machine, rootLog, file, text, fullCopy);
  const dir = path.dirname(file);
  const missing = ancestors(dir).findLast((folder) => !fs.existsSync(folder));
  const newFolder = missing && (path.relative(dir, missing) || ".");
  const linkPath = path.relative(dir, path.join(realPath(path.dirname(toolPath)), path.basename(toolPath)));
  const isSymlink = lstatIfExists(toolPath)?.isSymbolicLink();
  const link = isSymlink ? { path: linkPath, target: fs.readlinkSync(toolPath) } : undefined;
  const folderModes = ancestors(dir)
    .filter((folder) => isInside(startup.machine.checkout, folder))
    .map((folder) => fileMode(folder) ?? null);
  return addSnapshot(state, { prompt, path: file, copy, chunks, before, after, link, newFolder, folderModes });
}

/** Without a home folder, the lock and the journal go in a temporary folder. They contain no file text. */
async function apply(workspace: Workspace, plan: Plan): Promise<unknown> {
  const { applyPlan } = await import("../../changes/apply.ts");
  if (!isInMissingHome(workspace.dataDir)) return applyPlan(workspace, plan);
  const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), "carryover-"));
  return applyPlan({ dataDir }, plan).finally(() => fs.rmSync(dataDir, { recursive: true, force: true }));
}

/** Takes snapshots, applies the plan and sets file modes. A session changes project files only this way. */
export async function changeProjectFiles(state: SessionState, plan: Plan, { fullCopy = false } = {}): Promise<void> {
  const stale = plan.find((change) => readUtf8File(change.path) !== change.before);
  if (stale) throw changedSinceReadError(stale.path);
  const snapshots = plan.map(({ path: file, before, after, form }) => {
    const mode = after === null ? undefined : (form?.mode ?? fileMode(file));
    return takeSnapshot(state, file, before, { digest: hashContent(after), mode }, fullCopy);
  });
  try {
    await apply(state.startup.workspace, plan);
  } catch (error) {
    // Record that the change did not happen, or a rewind would think that someone else had reverted the files.
    for (const snapshot of snapshots)
      addSnapshot(state, { ...snapshot, before: snapshot.after, after: snapshot.before });
    throw error;
  }
  for (const { path: file, after, form } of plan) {
    if (after !== null && form?.mode !== undefined) fs.chmodSync(file, form.mode);
  }
}

/** Takes a snapshot of a file that one of the caller's tools is about to change. */
export function watchFile(state: SessionState, file: string): void {
  checkFileAccess(state.startup.machine, file);
  state.rootLog.watchedFiles.add(takeSnapshot(state, file, readUtf8File(file)).path);
}

const latestWatchedSnapshots = ({ rootLog: { watchedFiles, snapshots } }: SessionState): Snapshot[] =>
  [...watchedFiles].flatMap((file) => snapshots.findLast((snapshot) => snapshot.path === file) ?? []);

/** Returns the file's current state if it differs from the state after its last snapshot. */
function changedState({ path: file, after }: Snapshot): FileState | undefined {
  const now = tryOrUndefined(() => ({ digest: hashContent(readBytes(file) ?? null), mode: fileMode(file) }));
  return now?.digest === after?.digest && now?.mode === after?.mode ? undefined : now;
}

/** A file that changed between two calls was changed by someone else. That must not be credited to the next tool. */
export function unwatchChangedFiles(state: SessionState): void {
  for (const last of latestWatchedSnapshots(state))
    if (last.after && changedState(last)) state.rootLog.watchedFiles.delete(last.path);
}

/**
 * Records the state in which the caller's tools left the watched files, so that later changes by others show up.
 * Without `justRun` (a tool has just run), this covers only the files with no state recorded since their snapshot.
 */
export function recordToolChanges(state: SessionState, { justRun = false } = {}): void {
  for (const last of latestWatchedSnapshots(state)) {
    const after = (justRun || !last.after) && changedState(last);
    if (after) addSnapshot(state, { ...last, before: last.after ?? last.before, after });
  }
}

export function stopWatching(state: SessionState): void {
  recordToolChanges(state);
  state.rootLog.watchedFiles.clear();
}
