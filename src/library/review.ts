// Builds the review queue from the features that supply its items. An item is `settled` if it was decided before.
import { isGlobal, type ProjectMemory } from "../doctor/project-memory.ts";
import { allItemIds, forgetDecided, listWaiting, markDecided, withRivalKinds } from "../review/decided.ts";
import {
  type Decision,
  type EditedItem,
  type QueuedItem,
  REVIEW_KINDS,
  type ReviewItem,
  type ReviewKind,
  type ReviewOptions,
} from "../review/item.ts";
import { buildReviewQueue } from "../review/queue.ts";
import { separationItems } from "../review/shared-folder.ts";
import type { ReviewActions } from "../review/targets.ts";
import { vanishedSessionItem } from "../review/vanished-sessions.ts";
import { CarryoverError } from "../system/errors.ts";
import { workspaceAt } from "../workspace/workspace.ts";
import type { InternalMemory } from "./api.ts";
import { mayChange, openFolderToChange } from "./doctor.ts";
import { diskStore, openFolder, openGlobalFolder, readForChecks, usesProjectFolder } from "./note-folders.ts";
import { inScope, type Runtime } from "./runtime.ts";

/** Auditing more notes than this would make a hook too slow. */
const MAX_NOTES_IN_HOOK = 500;
/** These come first in the queue and are quick to find. If they fill a `limit`, no note needs to be audited. */
const FIRST_KINDS = REVIEW_KINDS.slice(0, REVIEW_KINDS.indexOf("fix") + 1);
const KINDS_WITHOUT_NOTES: ReviewKind[] = ["split", "erase"];

async function listGlobalItems(runtime: Runtime, project: ProjectMemory): Promise<QueuedItem[]> {
  const { folder, workspace } = project;
  if (!folder || !usesProjectFolder(runtime)) return [];
  const { findGlobalItems } = await import("./common-notes.ts");
  return findGlobalItems(runtime, workspace, isGlobal(project) ? undefined : { dir: folder.dir, notes: project.notes });
}

async function listProposals(runtime: Runtime, { folder, indexes, notes }: ProjectMemory) {
  const [{ learn }, { openCaches }] = [await import("../learn/rules/learn.ts"), await import("./search.ts")];
  return learn(...(await openCaches(runtime)), folder && [...indexes, ...notes], { forAgent: true });
}

/** Each source of items is slow, so it is asked only if it can supply one of `kinds`. */
async function buildQueue(runtime: Runtime, memory: InternalMemory, project: ProjectMemory, kinds: readonly string[]) {
  const wants = (...some: ReviewKind[]): boolean => some.some((kind) => kinds.includes(kind));
  const wantsOfProject = (...some: ReviewKind[]): boolean => !isGlobal(project) && wants(...some);
  const proposals = wantsOfProject("learn") ? await listProposals(runtime, project) : [];
  const globalItems = wants("global") ? await listGlobalItems(runtime, project) : [];
  const splits = wantsOfProject("split")
    ? await (await import("../review/split/items.ts")).findSplitItems(project)
    : [];
  const edits = await buildReviewQueue(project, proposals, kinds, [...globalItems, ...splits]);
  project.facts?.save();
  return markDecided(project.workspace, [
    ...separationItems(wantsOfProject("separate", "claim") ? await memory.separation() : null),
    ...edits.filter(({ item }) => mayChange(runtime, project, item.scope ? "" : item.path)),
    ...(wantsOfProject("erase") ? await memory.vanishedSessions() : []).map(vanishedSessionItem),
  ]);
}

export async function listItems(runtime: Runtime, memory: InternalMemory, options: ReviewOptions = {}) {
  const { all, kinds = REVIEW_KINDS, limit = Infinity } = options;
  const unknown = kinds.find((kind) => !REVIEW_KINDS.includes(kind));
  if (unknown !== undefined) {
    throw new CarryoverError("bad-input", `"${unknown}" is not a kind of review item.`, {
      hint: `The kinds are ${REVIEW_KINDS.join(", ")}.`,
    });
  }
  const needsNotes = kinds.some((kind) => !KINDS_WITHOUT_NOTES.includes(kind));
  const project = await readForChecks(runtime, runtime.workspace(), needsNotes ? undefined : 0);
  async function list(wanted: readonly ReviewKind[]): Promise<ReviewItem[]> {
    const queue = await buildQueue(runtime, memory, project, withRivalKinds(wanted));
    return (all ? queue : listWaiting(queue)).map(({ item }) => item).filter(({ kind }) => wanted.includes(kind));
  }
  const first = limit < Infinity ? await list(kinds.filter((kind) => FIRST_KINDS.includes(kind))) : [];
  return (first.length >= limit ? first : await list(kinds)).slice(0, limit);
}

export async function countWaiting(runtime: Runtime, memory: InternalMemory): Promise<number> {
  const project = await readForChecks(runtime, runtime.workspace(), MAX_NOTES_IN_HOOK);
  const kinds = ["fix", "drop", "merge", "move"];
  const queue = await buildQueue(runtime, memory, project, kinds);
  return queue.filter(({ item }) => !item.settled && kinds.includes(item.kind)).length;
}

async function findQueueFor(runtime: Runtime, memory: InternalMemory, decisions: EditedItem[]) {
  const project = await readForChecks(runtime);
  // An item's id begins with its kind.
  const kinds = decisions.map(({ id }) => String(id).replace(/-.*/s, ""));
  const queue = await buildQueue(runtime, memory, project, kinds);
  const ids = new Set(queue.map(({ item }) => item.id));
  return { runtime, project, queue, found: decisions.filter(({ id }) => ids.has(id)).length };
}

/** The ids say whether they are of the project's items or of the global ones. */
async function openQueue(given: Runtime, memory: InternalMemory, decisions: EditedItem[]) {
  const own = await findQueueFor(given, memory, decisions);
  const mayBeGlobal =
    own.found < decisions.length && usesProjectFolder(given) && own.project.workspace.autoMemory.enabled;
  const global = mayBeGlobal && (await findQueueFor(inScope(given, { scope: "global" }), memory, decisions));
  const { runtime, project, queue } = global && global.found > own.found ? global : own;
  const actions: ReviewActions = {
    ...memory,
    openProjectFolder: (root) => openFolder(inScope(runtime), workspaceAt(project.workspace, root)),
    openGlobalFolder: () => openGlobalFolder(runtime, project.workspace),
    openDiskStore: () => diskStore(runtime),
    separate: (claim) => memory.separate({ claim }),
  };
  return { folder: await openFolderToChange(runtime, project), project, queue, actions };
}

export async function applyDecisions(runtime: Runtime, memory: InternalMemory, decisions: Decision[]) {
  const { folder, project, queue, actions } = await openQueue(runtime, memory, decisions);
  return (await import("../review/decide.ts")).decide(folder, project, queue, decisions, actions);
}

export async function preview(runtime: Runtime, memory: InternalMemory, approvals: EditedItem[]) {
  const { folder, project, queue, actions } = await openQueue(runtime, memory, approvals);
  return (await import("../review/preview.ts")).previewApprovals(folder, project, queue, approvals, actions);
}

export async function reopen(runtime: Runtime, memory: InternalMemory, id: string): Promise<void> {
  const { project, queue } = await openQueue(runtime, memory, [{ id }]);
  const entry = queue.find(({ item }) => item.id === id);
  if (entry) return forgetDecided(project.workspace, entry.item.settled ? allItemIds(entry) : []);
  // A session that the user kept is no longer in the queue. The archive has that decision.
  const sessions = id.startsWith("erase-") ? await memory.sessions() : [];
  const kept = sessions.find((session) => vanishedSessionItem(session).item.id === id);
  if (!kept) throw (await import("../review/decide.ts")).notInQueueError(id);
  const { keepVanishedSession } = await import("../transcripts/vanished-sessions.ts");
  await keepVanishedSession(...(await (await import("./search.ts")).openCaches(runtime)), kept.sessionId, false);
}
