import fs from "node:fs";
import path from "node:path";
import type { FileChange } from "../changes/plan.ts";
import { CarryoverError, causeOf } from "../system/errors.ts";
import { lstatOf } from "../system/files.ts";
import { ancestors } from "../system/paths.ts";
import { retrace } from "./bring.ts";
import { promptsOf } from "./checkpoints.ts";
import { append, type Snapshot } from "./log.ts";
import { REWOUND } from "./outline.ts";
import { checkReach, readExactly } from "./reach.ts";
import { digestOf, digestOfLines, readKeptText } from "./snapshot-text.ts";
import { changeProject, modeOf, stopWatching } from "./snapshots.ts";
import type { State } from "./state.ts";

export interface Rewound {
  restored: string[];
  /** Files that stay as they are. */
  skipped: { path: string; reason: string }[];
}

/** Whether the file was ever found otherwise than the session had left it. */
function wasChangedByOthers({ briefing: { machine }, log }: State, taken: Snapshot[], now: string | null): boolean {
  // At each prompt Claude Code lists every file that it has edited, whether or not it goes on to edit it again.
  const isOnlyListed = taken.every(({ before, isReport }) => !before && !isReport);
  if (isOnlyListed && log.snapshots.some(({ path, isReport }) => isReport && path === taken[0]?.path)) return true;
  let left: Snapshot | undefined;
  const differs = (text: string | null): boolean =>
    (left?.isReport ? digestOfLines : digestOf)(text) !== left?.after?.digest;
  for (const next of taken) {
    if (left?.after && next.before?.digest !== left.after.digest) {
      if (next.before && next.isReport === left.isReport) return true;
      if (!next.isReport && differs(readKeptText(machine, log, next))) return true;
    }
    if (next.before || next.isReport) left = next;
  }
  return left?.after !== undefined && differs(now);
}

/** The mode to give the file. Undefined leaves it alone, since a `chmod` by the user is not the session's to undo. */
function modeToRestore(taken: Snapshot[], now: number | undefined): number | undefined {
  const { before, copy } = taken[0] as Snapshot;
  if (now === undefined) return before?.mode ?? (copy ? modeOf(copy) : undefined);
  const isOurs = taken.some(({ before, after }) => after && before?.mode !== after.mode);
  return isOurs && (taken.at(-1)?.after?.mode ?? now) === now && before?.mode !== now ? before?.mode : undefined;
}

/** Makes the deleted folders above a file as they were. A private folder may be all that kept its files private. */
function restoreFolders({ path: file, folderModes = [] }: Snapshot): void {
  for (const [depth, folder] of [...ancestors(path.dirname(file)).entries()].reverse()) {
    const mode = folderModes[depth];
    if (typeof mode !== "number" || lstatOf(folder)) continue;
    fs.mkdirSync(folder, { recursive: true });
    // The owner must be able to write the file into it.
    fs.chmodSync(folder, mode | 0o700);
  }
}

function restoration(state: State, taken: Snapshot[]): FileChange[] {
  const [{ machine }, { log }] = [state.briefing, state];
  const first = taken[0] as Snapshot;
  const { path: file, newFolder, copy } = first;
  checkReach(machine, file);
  const [before, after] = [readExactly(file), readKeptText(machine, log, first)];
  const mode = after === null ? undefined : modeToRestore(taken, modeOf(file));
  if (before === after && mode === undefined) return [];
  if (before !== after && wasChangedByOthers(state, taken, before)) {
    const where = copy ? ` Its earlier text is in ${copy}.` : "";
    throw new CarryoverError("conflict", `It was also changed outside this session, and that would be lost.${where}`);
  }
  // One read-only file would otherwise fail the whole rewind.
  if (before !== null && before !== after) fs.accessSync(file, fs.constants.W_OK);
  if (before === null) restoreFolders(first);
  return [{ path: file, before, after, form: { mode }, prune: newFolder && path.resolve(file, "..", newFolder) }];
}

/** Puts back the symlink through which a file was named, if a tool deleted it. */
function restoreLink({ briefing: { machine } }: State, { path: file, link, after }: Snapshot): string[] {
  const at = link && !after && path.resolve(file, "..", link.path);
  if (!at || lstatOf(at)) return [];
  checkReach(machine, at);
  fs.mkdirSync(path.dirname(at), { recursive: true });
  fs.symlinkSync(link.target, at);
  return [at];
}

/** Puts the files back as they were at a prompt, in one change. What that overwrites is copied first. */
async function restoreFiles(state: State, id: string): Promise<Rewound> {
  const { prompts, snapshots } = state.log;
  const laterPrompts = new Set(prompts.slice(prompts.lastIndexOf(id)));
  // The first snapshot in each list is the file as it was at the prompt.
  const byFile = new Map<string, Snapshot[]>();
  for (const taken of snapshots.filter(({ prompt }) => laterPrompts.has(prompt))) {
    if (!byFile.get(taken.path)?.push(taken)) byFile.set(taken.path, [taken]);
  }
  const skipped: Rewound["skipped"] = [];
  const forEachFile = <T>(work: (taken: Snapshot[]) => T[]): T[] =>
    [...byFile].flatMap(([file, taken]) => {
      try {
        return work(taken);
      } catch (error) {
        skipped.push({ path: file, reason: causeOf(error) });
        byFile.delete(file);
        return [];
      }
    });
  const plan = forEachFile((taken) => restoration(state, taken));
  if (plan.length > 0) await changeProject(state, plan, { whole: true });
  const links = forEachFile((taken) => taken.flatMap((snapshot) => restoreLink(state, snapshot)));
  return { restored: [...plan.map((change) => change.path), ...links], skipped };
}

export async function rewind(state: State, id: string, what: string): Promise<Rewound> {
  const { log, turns } = state;
  const prompt = promptsOf(log).find(({ uuid }) => uuid === id);
  if (!prompt || !["files", "conversation", "both"].includes(what)) {
    const hint = "Give an id from checkpoints(), and files, conversation or both.";
    throw new CarryoverError("bad-input", `Cannot rewind "${what}" to ${id}.`, { hint });
  }
  stopWatching(state);
  let rewound: Rewound = { restored: [], skipped: [] };
  if (what !== "conversation") rewound = await turns.take("tools", true, () => restoreFiles(state, id));
  if (what === "files") return rewound;
  // The marker starts a new branch before the prompt, so the transcript keeps the messages that were rewound.
  const marker = { type: "system", subtype: "informational", level: "info", content: REWOUND };
  append(log, { ...marker, parentUuid: prompt.parentUuid, carryover: { from: log.leaf } });
  log.entries = log.entries.slice(0, log.entries.indexOf(prompt));
  await retrace(state);
  return rewound;
}
