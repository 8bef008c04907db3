// The steps that look after the notes, the archive and sync, and say when the user is needed.
import { count } from "../system/format.ts";
import { realPath } from "../system/paths.ts";
import { findProject } from "../workspace/project.ts";
import { isUntrustedMemory } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { HookStep } from "./call.ts";
import { startGlobalHistory } from "./global-steps.ts";
import { deleteOldRecords, openInjectedContext } from "./injected-context.ts";

const CATCH_UP_MS = 200;

export const warnIfUntrusted: HookStep = async ({ workspace }) =>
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
export const maintainNotes: HookStep = async ({ memory, workspace }) => {
  if (!usesNotes(workspace)) return undefined;
  // Do not fold an index that git tracks, or a change that nobody asked for would end up in the next commit.
  const result = await memory.tend({ fold: !(await isIndexInGit(workspace)) });
  if (!result?.folding?.moved) return undefined;
  const entries = count(result.folding.moved, "index entry", "index entries");
  return { notice: `Moved ${entries} to index pages. \`carryover undo ${result.change}\` moves them back` };
};

/** Records the notes' initial state, once for each folder, so that the agent's first change shows up in the history. */
export const startHistory: HookStep = async (call) => {
  const { memory, workspace } = call;
  if (!openInjectedContext(workspace, workspace.autoMemory.dir).claim("histories")) return undefined;
  if (usesNotes(workspace)) await memory.tend({ fold: false });
  if (workspace.autoMemory.enabled) await startGlobalHistory(call);
  return undefined;
};

export const catchUp: HookStep = async ({ event: { transcriptPath: first }, memory }) =>
  void (await memory.catchUp({ budgetMs: CATCH_UP_MS, first }));

/** Checks each project once a day, and shows the user at most one notice a day. */
export const announceReview: HookStep = async ({ host, memory, workspace }) => {
  const today = openInjectedContext(workspace, new Date().toDateString());
  if (!host.hooks.showsNotices || today.has("notice") || !today.claim(workspace.root) || !today.has(workspace.root))
    return undefined;
  const waiting = await memory.countWaiting();
  if (waiting === 0 || !today.claim("notice")) return undefined;
  return { notice: `\`carryover review\` has ${count(waiting, "item")} for you` };
};

export const announceSyncConflicts: HookStep = async (call) =>
  call.host.hooks.showsNotices ? (await import("./sync-notice.ts")).announceConflicts(call) : undefined;

export const autoSync: HookStep = async ({ memory }) => void (await memory.autoSync());

export const autoSyncIfNoEndEvent: HookStep = async (call) =>
  Object.values(call.host.hooks.events).includes("session-end") ? undefined : autoSync(call);

export const removeOldRecords: HookStep = async ({ workspace }) => void deleteOldRecords(workspace);
