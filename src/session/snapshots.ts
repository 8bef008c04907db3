// Records each change to a project file, so that a rewind can take it back and can tell it from someone else's.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { landingOf } from "../changes/landing.ts";
import type { Plan } from "../changes/plan.ts";
import { CarryoverError, orNothing } from "../system/errors.ts";
import { lstatOf, readBytes, statOf } from "../system/files.ts";
import { ancestors, isInside, realPath } from "../system/paths.ts";
import { isHomeless } from "../workspace/places.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { currentPrompt } from "./checkpoints.ts";
import { type FileState, type Snapshot, store } from "./log.ts";
import { checkReach, readExactly } from "./reach.ts";
import { recordsFor } from "./snapshot-records.ts";
import { digestOf, keepText } from "./snapshot-text.ts";
import type { State } from "./state.ts";

export function modeOf(file: string): number | undefined {
  const stats = statOf(file);
  return stats && stats.mode & 0o7777;
}

function addSnapshot({ main, briefing }: State, snapshot: Snapshot): Snapshot {
  store(main, recordsFor(main, briefing.machine, snapshot));
  main.snapshots.push(snapshot);
  return snapshot;
}

/**
 * Keeps `text`, which the file `named` holds now. A rewind needs only the first text of each turn, so a file that is
 * as the session left it earlier in the turn is not copied again. `whole` asks for a copy in any case.
 */
function takeSnapshot(state: State, named: string, text: string | null, after?: FileState, whole = false): Snapshot {
  const { main, briefing } = state;
  const [file, prompt] = [landingOf(named), currentPrompt(main)];
  const before = { digest: digestOf(text), mode: modeOf(file) };
  const last = main.snapshots.findLast((taken) => taken.path === file);
  const isKept =
    !whole && last?.prompt === prompt && !last.isReport && (last.after?.digest ?? before.digest) === before.digest;
  const { copy, chunks } = isKept ? last : keepText(briefing.machine, main, file, text, whole);
  const dir = path.dirname(file);
  const missing = ancestors(dir).findLast((folder) => !fs.existsSync(folder));
  const newFolder = missing && (path.relative(dir, missing) || ".");
  const linkPath = path.relative(dir, path.join(realPath(path.dirname(named)), path.basename(named)));
  const link = lstatOf(named)?.isSymbolicLink() ? { path: linkPath, target: fs.readlinkSync(named) } : undefined;
  const folderModes = ancestors(dir)
    .filter((folder) => isInside(briefing.machine.checkout, folder))
    .map((folder) => modeOf(folder) ?? null);
  return addSnapshot(state, { prompt, path: file, copy, chunks, before, after, link, newFolder, folderModes });
}

/** A session with no home keeps the lock and the journal, which hold no text, in a temporary folder. */
async function apply(workspace: Workspace, plan: Plan): Promise<unknown> {
  if (!isHomeless(workspace.dataDir)) return applyPlan(workspace, plan);
  const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), "carryover-"));
  return applyPlan({ dataDir }, plan).finally(() => fs.rmSync(dataDir, { recursive: true, force: true }));
}

/** A file whose change has a `form.mode` gets that mode. `whole` keeps a whole copy of each file. */
export async function changeProject(state: State, plan: Plan, { whole = false } = {}): Promise<void> {
  const stale = plan.find((change) => readExactly(change.path) !== change.before);
  if (stale)
    throw new CarryoverError("conflict", `${stale.path} has changed since it was read.`, { hint: "Try again." });
  const snapshots = plan.map(({ path: file, before, after, form }) => {
    const mode = after === null ? undefined : (form?.mode ?? modeOf(file));
    return takeSnapshot(state, file, before, { digest: digestOf(after), mode }, whole);
  });
  try {
    await apply(state.briefing.workspace, plan);
  } catch (error) {
    // Without this, a rewind would take the unchanged files for someone else's work.
    for (const taken of snapshots) addSnapshot(state, { ...taken, before: taken.after, after: taken.before });
    throw error;
  }
  for (const { path: file, after, form } of plan) {
    if (after !== null && form?.mode !== undefined) fs.chmodSync(file, form.mode);
  }
}

/** Takes a snapshot of a file that a tool of the caller's is about to change. */
export function watchFile(state: State, file: string): void {
  checkReach(state.briefing.machine, file);
  state.main.watched.add(takeSnapshot(state, file, readExactly(file)).path);
}

const lastOfWatched = ({ main: { watched, snapshots } }: State): Snapshot[] =>
  [...watched].flatMap((file) => snapshots.findLast((taken) => taken.path === file) ?? []);

/** The file's state, if it is not as the session last saw it. */
function newState({ path: file, after }: Snapshot): FileState | undefined {
  const now = orNothing(() => ({ digest: digestOf(readBytes(file) ?? null), mode: modeOf(file) }));
  return now?.digest === after?.digest && now?.mode === after?.mode ? undefined : now;
}

/** What changed between two calls is someone else's work, and must not be taken for that of the next tool. */
export function beforeTool(state: State): void {
  for (const last of lastOfWatched(state)) if (last.after && newState(last)) state.main.watched.delete(last.path);
}

/**
 * Records the watched files as the caller's tools have left them, so that a later difference is someone else's change.
 * Unless a tool has `justRun`, that goes only for the files that have not been looked at since their snapshot.
 */
export function noteToolChanges(state: State, { justRun = false } = {}): void {
  for (const last of lastOfWatched(state)) {
    const after = (justRun || !last.after) && newState(last);
    if (after) addSnapshot(state, { ...last, before: last.after ?? last.before, after });
  }
}

export function stopWatching(state: State): void {
  noteToolChanges(state);
  state.main.watched.clear();
}
