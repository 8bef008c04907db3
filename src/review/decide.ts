import { isDeepStrictEqual } from "node:util";
import { commit } from "../changes/commit.ts";
import type { ProjectMemory } from "../doctor/project-memory.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { uniqueBy } from "../system/collections.ts";
import { CarryoverError } from "../system/errors.ts";
import { allItemIds, recordDecided } from "./decided.ts";
import { draftApproved } from "./draft-approved.ts";
import type { Decision, QueuedItem, ReviewItem, ReviewKind } from "./item.ts";
import { noteItemId } from "./queue.ts";
import { openTargets, type ReviewActions } from "./targets.ts";

export interface Reviewed {
  /** The approved items, including the decisions' edits. */
  approved: ReviewItem[];
  rejected: ReviewItem[];
  files: string[];
  /** The id of the change in the history. One `undo` reverts all the approved edits, or a folder's separation. */
  change?: string;
}

const badInput = (message: string, hint: string, plainMessage = message): CarryoverError =>
  new CarryoverError("bad-input", message, { hint, plain: { message: plainMessage } });

export const notInQueueError = (id: string): CarryoverError =>
  new CarryoverError("conflict", `Item ${id} is not in the queue, so nothing was changed.`, {
    hint: "The note or file may have changed. Run the review again.",
    plain: {
      message: "This item is no longer in the queue, so nothing was changed.",
      hint: "The note or file may have changed. Reload the page.",
    },
  });

export function applyDecision(entry: QueuedItem | undefined, { id, action, text, scope, paths }: Decision): QueuedItem {
  if (!entry) throw notInQueueError(id);
  const { item } = entry;
  if (action !== "approve" && action !== "reject")
    throw badInput(`"${action}" is not a decision.`, "Use approve or reject.");
  if (text !== undefined && item.text === undefined) throw badInput(`Item ${id} has no text to edit.`, "Leave it out.");
  if (text?.trim() === "")
    throw badInput(`The text for item ${id} is empty.`, "Give some text, or reject the item.", "The text is empty.");
  if (scope !== undefined && item.scope === undefined) throw badInput(`Item ${id} has no scope.`, "Leave it out.");
  if (item.kind === "split" && paths !== undefined && !isDeepStrictEqual(paths, item.paths))
    throw badInput(`The paths of item ${id} cannot be changed.`, "Approve it as it is, and then edit the rule.");
  const edits = { text: text?.trim() ?? item.text, scope: scope ?? item.scope, paths: paths ?? item.paths };
  return { ...entry, item: { ...item, ...edits } };
}

export const isSeparation = ({ item }: QueuedItem): boolean => item.kind === "separate" || item.kind === "claim";

export const targetsOfKind = (entries: QueuedItem[], kind: ReviewKind): string[] =>
  entries.flatMap(({ item, target }) => (item.kind === kind && target ? target : []));

/**
 * Applies the approved edits as one change, or none of them, and remembers what is rejected. Separating the project
 * from a shared memory folder is a second change, because it gives the project a different folder.
 */
export async function decide(
  folder: NoteFolder,
  memory: ProjectMemory,
  queue: QueuedItem[],
  decisions: Decision[],
  actions: ReviewActions,
): Promise<Reviewed> {
  const byId = new Map(queue.map((entry) => [entry.item.id, entry]));
  const latestDecisions = uniqueBy(decisions, (decision) => decision.id);
  const entries = latestDecisions.map((decision) => applyDecision(byId.get(decision.id), decision));
  const [approved = [], rejected = []] = ["approve", "reject"].map((action) =>
    entries.filter((_, i) => latestDecisions[i]?.action === action),
  );
  // Remember confirmed notes and reworded proposals too. No file shows these decisions, so the items would come back.
  const confirmed = approved.flatMap(({ item: { kind, text = "", path = "" } }) =>
    kind === "check" ? noteItemId(kind, [{ path, text }]) : [],
  );
  const reworded = approved
    .filter(({ item }) => item.kind === "learn" && item.text !== byId.get(item.id)?.item.text)
    .flatMap(allItemIds);
  const declined = rejected.filter(({ item }) => item.kind !== "erase");
  const settled = [...declined.flatMap(allItemIds), ...confirmed, ...reworded];
  if (folder.store.offDisk && settled.length > 0) {
    throw badInput(
      "A memory in a store cannot record that an item was rejected or confirmed, so nothing was changed.",
      "Leave those items out. To correct a note, use remember.",
    );
  }
  const { store, folders, moveDirs } = await openTargets(actions, folder, approved);
  const { change } = await commit(store, { folders, actor: folder.actor, action: "review" }, (draft) =>
    draftApproved(draft, memory, approved, moveDirs),
  );
  await recordDecided(
    memory.workspace,
    settled,
    change && reworded.length > 0 ? { [change.id]: { ids: reworded, settled: true } } : {},
  );
  for (const id of targetsOfKind(rejected, "erase")) await actions.keepSession(id);
  for (const id of targetsOfKind(approved, "erase")) await actions.eraseSession(id);
  const separates = approved.some(isSeparation);
  const separated = separates ? await actions.separate(targetsOfKind(approved, "claim")) : undefined;
  const items = (list: QueuedItem[]): ReviewItem[] => list.map(({ item }) => item);
  return {
    approved: items(approved),
    rejected: items(rejected),
    files: change?.files.map(({ path }) => path) ?? [],
    change: separated?.change ?? change?.id,
  };
}
