// Says what approving an item would change. It drafts the plan that `decide` applies, and writes nothing.
import { createMaskedDiff } from "../changes/diff.ts";
import { Draft } from "../changes/draft.ts";
import type { Listing, Plan, StoreReader } from "../changes/store.ts";
import type { ProjectMemory } from "../doctor/project-memory.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { CarryoverError, type ErrorWording } from "../system/errors.ts";
import { previewSeparation } from "../upkeep/sharing/separate.ts";
import { applyDecision, isSeparation, targetsOfKind } from "./decide.ts";
import { draftApproved } from "./draft-approved.ts";
import type { EditedItem, ItemDiff, QueuedItem } from "./item.ts";
import { openTargets, type ReviewActions } from "./targets.ts";

/** Has either the changes, which may be none, or the reason why the approval would be refused. */
export interface Preview {
  id: string;
  diff?: ItemDiff[];
  error?: ErrorWording & Pick<CarryoverError, "code" | "message" | "plain">;
}

/** Reads from `store`, except that the texts of all the files in `dir` come from `readAll`. */
const withSharedTexts = (store: StoreReader, dir: string, readAll: () => Promise<Listing>): StoreReader => ({
  read: (file) => store.read(file),
  stat: (file) => store.stat(file),
  list: (folder) => store.list(folder),
  history: (folder, query) => store.history(folder, query),
  drift: (folder, paths) => store.drift(folder, paths),
  changes: (folder, cursor, options) =>
    folder === dir && options?.texts && !cursor ? readAll() : store.changes(folder, cursor, options),
});

export async function previewApprovals(
  folder: NoteFolder,
  memory: ProjectMemory,
  queue: QueuedItem[],
  approvals: EditedItem[],
  actions: ReviewActions,
): Promise<Preview[]> {
  // Removing a note looks for links to it in every other note. Those are read once for all the items.
  let listing: Promise<Listing> | undefined;
  const readAll = () => (listing ??= folder.store.changes(folder.dir, undefined, { texts: true }));

  async function planFor(entry: QueuedItem): Promise<Plan> {
    if (isSeparation(entry))
      return previewSeparation(memory.workspace, await actions.openDiskStore(), targetsOfKind([entry], "claim"));
    const { store, moveDirs } = await openTargets(actions, folder, [entry]);
    const draft = new Draft(withSharedTexts(store, folder.dir, readAll));
    await draftApproved(draft, memory, [entry], moveDirs);
    return draft.plan();
  }

  async function diffOf(approval: EditedItem): Promise<ItemDiff[]> {
    const queued = queue.find(({ item }) => item.id === approval.id);
    const entry = applyDecision(queued, { ...approval, action: "approve" });
    const { kind, path = "" } = entry.item;
    if (kind === "erase") return [{ path, kind: "deleted", hunks: [] }];
    const diffs = await Promise.all((await planFor(entry)).map((file) => createMaskedDiff(folder.dir, file)));
    return diffs.map(({ path, kind, hunks }) => ({ path, kind, hunks }));
  }

  const previews: Preview[] = [];
  for (const approval of approvals) {
    try {
      previews.push({ id: approval.id, diff: await diffOf(approval) });
    } catch (error) {
      if (!(error instanceof CarryoverError)) throw error;
      const { code, message, hint, plain } = error;
      previews.push({ id: approval.id, error: { code, message, hint, plain } });
    }
  }
  return previews;
}
