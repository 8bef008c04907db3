import { Draft } from "../changes/draft.ts";
import type { ProjectMemory } from "../doctor/project-memory.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { deriveIndex } from "../notes/index/derive.ts";
import { withoutLinksTo } from "../notes/index/rewrite-links.ts";
import { indexPath } from "../notes/names.ts";
import { maskSecrets } from "../secrets/index.ts";
import { isInside } from "../system/paths.ts";
import { draftApproved } from "./draft-approved.ts";
import { buildReviewQueue } from "./queue.ts";

/** Returns `MEMORY.md` as it would be if every repair, merge and drop were approved. */
export async function previewIndex({ store, dir }: NoteFolder, memory: ProjectMemory): Promise<string> {
  const kinds = ["fix", "merge", "drop"];
  const queue = await buildReviewQueue(memory, [], kinds);
  const approved = queue.filter(({ item: { kind, path = "" } }) => kinds.includes(kind) && isInside(dir, path));
  const draft = new Draft(store);
  await draftApproved(draft, memory, approved);
  const gone = new Set(draft.plan().flatMap(({ path, after }) => (after === null ? path : [])));
  const index =
    (await draft.read(indexPath(dir))) ??
    withoutLinksTo(dir, indexPath(dir), (await deriveIndex(store, dir)).text, gone);
  return maskSecrets(index);
}
