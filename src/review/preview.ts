// Says what approving an item would change. It drafts the plan that `decide` applies, and writes nothing.
import { createMaskedDiff } from "../changes/diff.ts";
import { Draft } from "../changes/draft.ts";
import type { StoreReader } from "../changes/store.ts";
import type { ProjectMemory } from "../doctor/project-memory.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { cachedByText } from "../system/collections.ts";
import { CarryoverError, type ErrorWording } from "../system/errors.ts";
import { draftSeparation } from "../upkeep/sharing/separate.ts";
import { applyDecision, openTargets, type ReviewActions } from "./decide.ts";
import { draftApproved } from "./draft-approved.ts";
import type { EditedItem, ItemDiff, QueuedItem } from "./item.ts";

/** Has either the changes, which may be none, or the reason why the approval would be refused. */
export interface Preview {
  id: string;
  diff?: ItemDiff[];
  error?: ErrorWording & Pick<CarryoverError, "code" | "message" | "plain">;
}

/** Removing a note looks for links to it in every other note. Those are read once for all the items. */
function withCachedTexts(store: StoreReader): StoreReader {
  const readAll = cachedByText((dir) => store.changes(dir, undefined, { texts: true }));
  const changes: StoreReader["changes"] = (dir, cursor, options) =>
    options?.texts && !cursor ? readAll(dir) : store.changes(dir, cursor, options);
  return Object.assign(Object.create(store), { changes });
}

export async function previewApprovals(
  folder: NoteFolder,
  memory: ProjectMemory,
  queue: QueuedItem[],
  approvals: EditedItem[],
  actions: ReviewActions,
): Promise<Preview[]> {
  const store = withCachedTexts(folder.store);
  async function diffOf(approval: EditedItem): Promise<ItemDiff[]> {
    const queued = queue.find(({ item }) => item.id === approval.id);
    const entry = applyDecision(queued, { ...approval, action: "approve" });
    const { kind, path = "" } = entry.item;
    if (kind === "erase") return [{ path, kind: "deleted", hunks: [] }];
    const separates = kind === "separate" || kind === "claim";
    const draft = new Draft(separates ? await actions.openDiskStore() : store);
    if (separates) await draftSeparation(draft, memory.workspace, entry.target ? [entry.target] : []);
    else await draftApproved(draft, memory, [entry], (await openTargets(actions, folder.dir, [entry])).moveDirs);
    const diffs = await Promise.all(draft.plan().map((file) => createMaskedDiff(folder.dir, file)));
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
