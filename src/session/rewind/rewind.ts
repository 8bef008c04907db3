// Rewinds the files, the conversation or both to just before a prompt.
import fs from "node:fs";
import path from "node:path";
import type { FileChange } from "../../changes/plan.ts";
import { groupBy } from "../../system/collections.ts";
import { CarryoverError, errorMessage } from "../../system/errors.ts";
import { lstatIfExists } from "../../system/files.ts";
import { ancestors } from "../../system/paths.ts";
import { replayTouches } from "../context/add-context.ts";
import { checkFileAccess, readUtf8File } from "../guards/file-access.ts";
import { appendRecords, type Snapshot } from "../log/log.ts";
import { REWIND_MARKER } from "../log/scan-transcript.ts";
import type { SessionState } from "../state.ts";
import { listPrompts } from "./checkpoints.ts";
import { hashContent, hashWithLf, readStoredText } from "./snapshot-storage.ts";
import { changeProjectFiles, fileMode, stopWatching } from "./snapshots.ts";

export interface Rewound {
  restored: string[];
  /** The files that could not be restored. */
  skipped: { path: string; reason: string }[];
}

/** One file's snapshots since a prompt. The first is the file as it was at that prompt. */
type FileHistory = [Snapshot, ...Snapshot[]];

/** Whether someone else changed the file, either between two of the session's edits or after the last one. */
function wasChangedByOthers({ startup, log }: SessionState, history: FileHistory, current: string | null): boolean {
  // At each prompt Claude Code lists every file that it has edited, whether or not it edits the file again.
  const isListedButNotEdited = history.every(({ before, isEditReport }) => !before && !isEditReport);
  if (isListedButNotEdited && log.snapshots.some(({ path, isEditReport }) => isEditReport && path === history[0].path))
    return true;
  let previous: Snapshot | undefined;
  const differs = (text: string | null): boolean =>
    (previous?.isEditReport ? hashWithLf : hashContent)(text) !== previous?.after?.digest;
  for (const next of history) {
    if (previous?.after && next.before?.digest !== previous.after.digest) {
      if (next.before && next.isEditReport === previous.isEditReport) return true;
      if (!next.isEditReport && differs(readStoredText(startup.machine, log, next))) return true;
    }
    if (next.before || next.isEditReport) previous = next;
  }
  return previous?.after !== undefined && differs(current);
}

/** Returns the mode to restore, or undefined to keep the current one. A `chmod` by the user is never undone. */
function modeToRestore(history: FileHistory, now: number | undefined): number | undefined {
  const { before, copy } = history[0];
  if (now === undefined) return before?.mode ?? (copy ? fileMode(copy) : undefined);
  const sessionChangedMode = history.some(({ before, after }) => after && before?.mode !== after.mode);
  const userChangedMode = (history.at(-1)?.after?.mode ?? now) !== now;
  return sessionChangedMode && !userChangedMode && before?.mode !== now ? before?.mode : undefined;
}

/** Recreates deleted parent folders with their modes, since a folder's mode may be what kept its files private. */
function restoreFolders({ path: file, folderModes = [] }: Snapshot): void {
  for (const [depth, folder] of [...ancestors(path.dirname(file)).entries()].reverse()) {
    const mode = folderModes[depth];
    if (typeof mode !== "number" || lstatIfExists(folder)) continue;
    fs.mkdirSync(folder, { recursive: true });
    // The owner must be able to write the file into it.
    fs.chmodSync(folder, mode | 0o700);
  }
}

function planRestore(state: SessionState, history: FileHistory): FileChange[] {
  const { machine } = state.startup;
  const [first] = history;
  const { path: file, newFolder, copy } = first;
  checkFileAccess(machine, file);
  const [before, after] = [readUtf8File(file), readStoredText(machine, state.log, first)];
  const mode = after === null ? undefined : modeToRestore(history, fileMode(file));
  if (before === after && mode === undefined) return [];
  if (before !== after && wasChangedByOthers(state, history, before)) {
    const where = copy ? ` Its earlier text is in ${copy}.` : "";
    throw new CarryoverError("conflict", `It was also changed outside this session, and that would be lost.${where}`);
  }
  // One read-only file would otherwise fail the whole rewind.
  if (before !== null && before !== after) fs.accessSync(file, fs.constants.W_OK);
  if (before === null) restoreFolders(first);
  return [{ path: file, before, after, form: { mode }, prune: newFolder && path.resolve(file, "..", newFolder) }];
}

/** If the file was named through a symlink that a tool then deleted, restores the symlink. */
function restoreLink({ startup: { machine } }: SessionState, { path: file, link, after }: Snapshot): string[] {
  const symlink = link && !after && path.resolve(file, "..", link.path);
  if (!symlink || lstatIfExists(symlink)) return [];
  checkFileAccess(machine, symlink);
  fs.mkdirSync(path.dirname(symlink), { recursive: true });
  fs.symlinkSync(link.target, symlink);
  return [symlink];
}

/** Restores the files to their state at a prompt, in one change. The text that this overwrites is copied first. */
async function restoreFiles(state: SessionState, id: string): Promise<Rewound> {
  const { promptIds, snapshots } = state.log;
  const laterPrompts = new Set(promptIds.slice(promptIds.lastIndexOf(id)));
  const later = snapshots.filter(({ prompt }) => laterPrompts.has(prompt));
  const byFile = groupBy(later, (snapshot) => snapshot.path);
  const skipped: Rewound["skipped"] = [];
  const forEachFile = <T>(work: (history: FileHistory) => T[]): T[] =>
    [...byFile].flatMap(([file, history]) => {
      try {
        return work(history);
      } catch (error) {
        skipped.push({ path: file, reason: errorMessage(error) });
        byFile.delete(file);
        return [];
      }
    });
  const plan = forEachFile((history) => planRestore(state, history));
  if (plan.length > 0) await changeProjectFiles(state, plan, { fullCopy: true });
  const links = forEachFile((history) => history.flatMap((snapshot) => restoreLink(state, snapshot)));
  return { restored: [...plan.map((change) => change.path), ...links], skipped };
}

export async function rewind(state: SessionState, id: string, what: string): Promise<Rewound> {
  const { log, toolQueue } = state;
  const prompt = listPrompts(log).find(({ uuid }) => uuid === id);
  if (!prompt || !["files", "conversation", "both"].includes(what)) {
    const hint = "Give an id from checkpoints(), and files, conversation or both.";
    throw new CarryoverError("bad-input", `Cannot rewind "${what}" to ${id}.`, { hint });
  }
  stopWatching(state);
  let rewound: Rewound = { restored: [], skipped: [] };
  if (what !== "conversation") rewound = await toolQueue.run("tools", true, () => restoreFiles(state, id));
  if (what === "files") return rewound;
  // The marker starts a new branch before the prompt, so the transcript keeps the messages that were rewound.
  const marker = { type: "system", subtype: "informational", level: "info", content: REWIND_MARKER };
  appendRecords(log, { ...marker, parentUuid: prompt.parentUuid, carryover: { from: log.lastId } });
  log.messages = log.messages.slice(0, log.messages.indexOf(prompt));
  await replayTouches(state);
  return rewound;
}
