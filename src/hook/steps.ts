// The steps that a hook runs for each kind of event. Each loads its own code, since a hook runs on every prompt.

import fs from "node:fs";
import type { Moment } from "../hosts/hooks.ts";
import { MIB, statOf } from "../system/files.ts";
import { realPath } from "../system/paths.ts";
import { count } from "../system/words.ts";
import { findProject } from "../workspace/project.ts";
import { isUntrustedMemory } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Step } from "./call.ts";
import { forgetOldSessions, givenIn } from "./given.ts";

const CATCH_UP_MS = 200;
const MAX_SCANNED_BYTES = 64 * MIB;

const forgetInjected: Step = async ({ injected }) => void injected.reset();

/** Looks for a compaction in the part of the transcript that was written since the last prompt. */
const detectCompaction: Step = async ({ host: { hooks }, event: { transcriptPath: file }, injected }) => {
  const stats = hooks.compactionPattern && file ? statOf(file) : undefined;
  if (!file || !stats?.isFile()) return undefined;
  const from = Math.max(Math.min(injected.position() ?? 0, stats.size), stats.size - MAX_SCANNED_BYTES);
  const [bytes, descriptor] = [Buffer.allocUnsafe(stats.size - from), fs.openSync(file, "r")];
  const length = fs.readSync(descriptor, bytes, { position: from });
  fs.closeSync(descriptor);
  if (hooks.compactionPattern?.test(bytes.toString("latin1", 0, length))) injected.reset();
  injected.setPosition(stats.size);
  return undefined;
};

const sendInstructionsAt =
  (kind: "start" | "prompt"): Step =>
  async (call) => {
    const { instructions } = call.host.hooks;
    if (instructions?.at !== kind) return undefined;
    // At a start, only a resumed session can already have the files. A host may reuse an id, or send none.
    const mayHaveReceived = !instructions.everyTime && (kind === "prompt" || call.event.isResume);
    if (mayHaveReceived && call.injected.has("start")) return undefined;
    const answer = await (await import("./supply.ts")).supplyStart(call);
    call.injected.claim("start");
    return answer;
  };

const sendInstructionsOnTouch: Step = async (call) => {
  const hostInstructions = await call.host.hooks.instructions?.load();
  const touched = hostInstructions?.touchedFiles(call.event.toolInput, call.workspace.cwd) ?? [];
  return touched.length > 0 ? (await import("./supply.ts")).supplyTouched(call, touched) : undefined;
};

const warnIfUntrusted: Step = async ({ workspace }) =>
  workspace.autoMemory.enabled && isUntrustedMemory(workspace)
    ? { notice: "This repository chose its own memory folder. Run `carryover trust` to let carryover use it" }
    : undefined;

const recallNotes: Step = async ({ event: { prompt }, memory, workspace, injected }) => {
  if (!prompt || !workspace.autoMemory.enabled) return undefined;
  const { stripInjected } = await import("../hosts/own-output.ts");
  const notes = (await memory.recall(stripInjected(prompt))).filter((note) => injected.claim(note.path));
  if (notes.length === 0) return undefined;
  const { recalledText } = await import("../context/recalled.ts");
  return { context: recalledText(notes), notice: `Recalled ${count(notes.length, "memory", "memories")}` };
};

const usesNotes = (workspace: Workspace): boolean => workspace.autoMemory.enabled && !isUntrustedMemory(workspace);

async function isIndexInGit({ env, autoMemory }: Workspace): Promise<boolean> {
  const index = realPath((await import("../notes/names.ts")).indexPath(autoMemory.dir));
  const { inGit, checkout: cwd } = findProject(index);
  if (!inGit) return false;
  const args = ["--literal-pathspecs", "ls-files", "--error-unmatch", index];
  return (await import("../system/git.ts")).runGit(args, { cwd, env, timeoutMs: 2000 })?.ok ?? true;
}

/** Records the agent's changes in the history, and folds the index if the agent has filled it. */
const maintainNotes: Step = async ({ memory, workspace }) => {
  if (!usesNotes(workspace)) return undefined;
  // A fold that nobody asked for must not turn up in someone's next commit.
  const result = await memory.tend({ fold: !(await isIndexInGit(workspace)) });
  if (!result?.folding?.moved) return undefined;
  const entries = count(result.folding.moved, "index entry", "index entries");
  return { notice: `Moved ${entries} to further pages. \`carryover undo ${result.change}\` moves them back` };
};

/** The history starts from the files as they are, so it must start before the agent's first change. Once is enough. */
const startHistory: Step = async ({ memory, workspace }) => {
  const isFirst = givenIn(workspace, workspace.autoMemory.dir).claim("history");
  if (isFirst && usesNotes(workspace)) await memory.tend({ fold: false });
  return undefined;
};

const catchUp: Step = async ({ event: { transcriptPath: first }, memory }) =>
  void (await memory.catchUp({ budgetMs: CATCH_UP_MS, first }));

/** Checks each project once a day, and shows the user at most one notice a day. */
const announceReview: Step = async ({ host, memory, workspace }) => {
  const today = givenIn(workspace, new Date().toDateString());
  if (!host.hooks.showsNotices || today.has("notice") || !today.claim(workspace.root) || !today.has(workspace.root))
    return undefined;
  const waiting = await memory.countWaiting();
  if (waiting === 0 || !today.claim("notice")) return undefined;
  return { notice: `\`carryover review\` has ${count(waiting, "item")} for you` };
};

const autoSync: Step = async ({ memory }) => void (await memory.autoSync());

const autoSyncIfNoEndEvent: Step = async (call) =>
  Object.values(call.host.hooks.events).includes("session-end") ? undefined : autoSync(call);

const removeOldRecords: Step = async ({ workspace }) => void forgetOldSessions(workspace);

export const STEPS: Record<Moment, Step[]> = {
  start: [sendInstructionsAt("start"), warnIfUntrusted, startHistory, autoSync],
  reset: [forgetInjected, sendInstructionsAt("start")],
  prompt: [detectCompaction, sendInstructionsAt("prompt"), recallNotes],
  touch: [sendInstructionsOnTouch],
  "turn-end": [maintainNotes, catchUp, announceReview, autoSyncIfNoEndEvent],
  "session-end": [maintainNotes, autoSync, catchUp, removeOldRecords],
};
