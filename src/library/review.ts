// Builds the review queue from the features that supply its items. An item is `settled` if it was decided before.
import type { ProjectMemory } from "../doctor/project-memory.ts";
import { markDecided } from "../review/decided.ts";
import { AUDIT_KINDS, type Decision, REVIEW_KINDS, type ReviewKind } from "../review/item.ts";
import { buildReviewQueue } from "../review/queue.ts";
import { separationItems } from "../review/shared-folder.ts";
import { vanishedSessionItem } from "../review/vanished-sessions.ts";
import { workspaceAt } from "../workspace/workspace.ts";
import type { InternalMemory } from "./api.ts";
import { mayChange, openFolderToChange } from "./doctor.ts";
import { openFolder, readForChecks } from "./note-folders.ts";
import type { Runtime } from "./runtime.ts";

/** Auditing more notes than this would make a hook too slow. */
const MAX_NOTES_IN_HOOK = 500;

/** Each source of items is slow, so it is asked only if it can supply one of `kinds`. */
async function buildQueue(runtime: Runtime, memory: InternalMemory, project: ProjectMemory, kinds: readonly string[]) {
  const wants = (...some: ReviewKind[]): boolean => some.some((kind) => kinds.includes(kind));
  const edits = await buildReviewQueue(project, wants("learn") ? await memory.learn() : [], wants(...AUDIT_KINDS));
  return markDecided(project.workspace, [
    ...separationItems(wants("separate", "claim") ? await memory.separation() : null),
    ...edits.filter(({ item }) => mayChange(runtime, project, item.scope ? "" : item.path)),
    ...(wants("erase") ? await memory.vanishedSessions() : []).map(vanishedSessionItem),
  ]);
}

export async function listItems(runtime: Runtime, memory: InternalMemory, all = false) {
  const queue = await buildQueue(runtime, memory, await readForChecks(runtime), REVIEW_KINDS);
  return queue.map(({ item }) => item).filter(({ settled }) => all || !settled);
}

export async function countWaiting(runtime: Runtime, memory: InternalMemory): Promise<number> {
  const project = await readForChecks(runtime, runtime.workspace(), MAX_NOTES_IN_HOOK);
  const kinds = ["fix", "drop", "merge", "move"];
  const queue = await buildQueue(runtime, memory, project, kinds);
  return queue.filter(({ item }) => !item.settled && kinds.includes(item.kind)).length;
}

export async function applyDecisions(runtime: Runtime, memory: InternalMemory, decisions: Decision[]) {
  const project = await readForChecks(runtime);
  // An item's id begins with its kind.
  const kinds = decisions.map(({ id }) => String(id).replace(/-.*/s, ""));
  const queue = await buildQueue(runtime, memory, project, kinds);
  const { decide } = await import("../review/decide.ts");
  return decide(await openFolderToChange(runtime, project), project, queue, decisions, {
    ...memory,
    openProjectFolder: (root) => openFolder(runtime, workspaceAt(project.workspace, root)),
    separate: (claim) => memory.separate({ claim }),
  });
}
