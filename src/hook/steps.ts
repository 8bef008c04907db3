// The steps that a hook runs for each kind of event. Each loads its own code, since a hook runs on every prompt.

import type { EventKind, HostHooks } from "../hosts/hooks.ts";
import { findGlobalFolder } from "../library/note-folders.ts";
import { count } from "../system/format.ts";
import { realPath } from "../system/paths.ts";
import { findProject } from "../workspace/project.ts";
import { isUntrustedMemory } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { HookCall, HookStep } from "./call.ts";
import { announceGlobalChanges, startGlobalHistory } from "./global-steps.ts";
import { deleteOldRecords, openInjectedContext } from "./injected-context.ts";
import { recordKeptContext } from "./kept-context.ts";
import { detectLostContext, inheritIfFork, readNewRecords } from "./lost-context.ts";
import { pointToSession, recallNotes } from "./recall-steps.ts";
import { remindAfterCompaction, sendNamedBrief, sendStartLineAt } from "./session-steps.ts";

const CATCH_UP_MS = 200;

const forgetInjected: HookStep = async ({ injected }) => void injected.reset();

/**
 * The two hooks may run at the same time, so one claim decides which of them sends the files. The text of a prompt stays
 * in the conversation, but that of a start must be sent again at each resume.
 */
const sendAtStartOrPrompt: HookStep = async (call) => {
  const { host, event, injected } = call;
  const isStart = event.kind !== "prompt";
  // The next prompt will notice this compaction, and send the files.
  if (isStart && host.hooks.compactionPattern?.test(readNewRecords(call)?.added ?? "")) return undefined;
  if (!injected.claim("start") && !(isStart && injected.has("sent at a start"))) return undefined;
  if (isStart) injected.claim("sent at a start");
  return (await import("./send-instructions.ts")).sendStartFiles(call);
};

/** A host that loads all instruction files by itself lacks only the global index, if there is one. */
const findGlobalIndexRule = async ({ runtime, workspace }: HookCall): Promise<Partial<HostHooks["instructions"]>> =>
  (await findGlobalFolder(runtime, workspace)) && { at: "start" };

const sendInstructionsAt =
  (kind: "start" | "prompt"): HookStep =>
  async (call) => {
    const instructions =
      call.host.hooks.instructions ?? (kind === "start" ? await findGlobalIndexRule(call) : undefined);
    if (instructions?.elseAtPrompt) return sendAtStartOrPrompt(call);
    if (instructions?.at !== kind || (instructions.outlastsReset && call.event.kind === "reset")) return undefined;
    // At a start, only a resumed or forked session can have the files. A host may reuse a session id, or send none.
    const mayHaveReceived =
      !instructions.everyTime && (kind === "prompt" || call.event.isResume || (await inheritIfFork(call)));
    if (mayHaveReceived && call.injected.has("start")) return undefined;
    const answer = await (await import("./send-instructions.ts")).sendStartFiles(call);
    call.injected.claim("start");
    return answer;
  };

const sendInstructionsToSubagent: HookStep = async (call) => {
  const { host, event, injected } = call;
  const lacksFiles = host.hooks.instructions?.subagentsAfterTool && event.isSubagent && !event.isFork;
  return lacksFiles && injected.claim("start")
    ? (await import("./send-instructions.ts")).sendStartFiles(call)
    : undefined;
};

const sendInstructionsOnTouch: HookStep = async (call) => {
  const hostInstructions = await call.host.hooks.instructions?.load();
  const touched = hostInstructions?.touchedFiles(call.event.toolInput, call.workspace.cwd) ?? [];
  return touched.length > 0 ? (await import("./send-instructions.ts")).sendTouchedFiles(call, touched) : undefined;
};

const warnIfUntrusted: HookStep = async ({ workspace }) =>
  workspace.autoMemory.enabled && isUntrustedMemory(workspace)
    ? { notice: "This repository chose its own memory folder. Run `carryover trust` to let carryover use it" }
    : undefined;

const usesNotes = (workspace: Workspace): boolean => workspace.autoMemory.enabled && !isUntrustedMemory(workspace);

async function isIndexInGit({ env, autoMemory }: Workspace): Promise<boolean> {
  const index = realPath((await import("../notes/names.ts")).indexPath(autoMemory.dir));
  const { inGit, checkout: cwd } = findProject(index);
  if (!inGit) return false;
  const args = ["--literal-pathspecs", "ls-files", "--error-unmatch", index];
  return (await import("../system/git.ts")).runGit(args, { cwd, env, timeoutMs: 2000 })?.ok ?? true;
}

/** Records the agent's changes in the history, and folds the index if the agent has filled it. */
const maintainNotes: HookStep = async ({ memory, workspace }) => {
  if (!usesNotes(workspace)) return undefined;
  // Do not fold an index that git tracks, or a change that nobody asked for would end up in the next commit.
  const result = await memory.tend({ fold: !(await isIndexInGit(workspace)) });
  if (!result?.folding?.moved) return undefined;
  const entries = count(result.folding.moved, "index entry", "index entries");
  return { notice: `Moved ${entries} to index pages. \`carryover undo ${result.change}\` moves them back` };
};

/** Records the notes' initial state, once for each folder, so that the agent's first change shows up in the history. */
const startHistory: HookStep = async (call) => {
  const { memory, workspace } = call;
  if (!openInjectedContext(workspace, workspace.autoMemory.dir).claim("histories")) return undefined;
  if (usesNotes(workspace)) await memory.tend({ fold: false });
  if (workspace.autoMemory.enabled) await startGlobalHistory(call);
  return undefined;
};

const catchUp: HookStep = async ({ event: { transcriptPath: first }, memory }) =>
  void (await memory.catchUp({ budgetMs: CATCH_UP_MS, first }));

/** Checks each project once a day, and shows the user at most one notice a day. */
const announceReview: HookStep = async ({ host, memory, workspace }) => {
  const today = openInjectedContext(workspace, new Date().toDateString());
  if (!host.hooks.showsNotices || today.has("notice") || !today.claim(workspace.root) || !today.has(workspace.root))
    return undefined;
  const waiting = await memory.countWaiting();
  if (waiting === 0 || !today.claim("notice")) return undefined;
  return { notice: `\`carryover review\` has ${count(waiting, "item")} for you` };
};

const announceSyncConflicts: HookStep = async (call) =>
  call.host.hooks.showsNotices ? (await import("./sync-notice.ts")).announceConflicts(call) : undefined;

const autoSync: HookStep = async ({ memory }) => void (await memory.autoSync());

const autoSyncIfNoEndEvent: HookStep = async (call) =>
  Object.values(call.host.hooks.events).includes("session-end") ? undefined : autoSync(call);

const removeOldRecords: HookStep = async ({ workspace }) => void deleteOldRecords(workspace);

export const STEPS: Record<EventKind, HookStep[]> = {
  start: [
    recordKeptContext,
    sendInstructionsAt("start"),
    sendStartLineAt("start"),
    warnIfUntrusted,
    startHistory,
    autoSync,
  ],
  reset: [
    forgetInjected,
    recordKeptContext,
    sendInstructionsAt("start"),
    sendStartLineAt("start"),
    remindAfterCompaction,
  ],
  prompt: [
    detectLostContext,
    sendInstructionsAt("prompt"),
    sendStartLineAt("prompt"),
    sendNamedBrief,
    recallNotes,
    pointToSession,
    announceGlobalChanges,
  ],
  touch: [sendInstructionsToSubagent, sendInstructionsOnTouch],
  "turn-end": [
    announceGlobalChanges,
    maintainNotes,
    catchUp,
    announceReview,
    announceSyncConflicts,
    autoSyncIfNoEndEvent,
  ],
  "session-end": [maintainNotes, autoSync, catchUp, removeOldRecords],
};
