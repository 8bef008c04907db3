import { listNamesBelow } from "../../doctor/evidence/checkout/file-tree.ts";
import type { ImportedRule } from "../../doctor/evidence/files/imported-rules.ts";
import type { ProjectMemory } from "../../doctor/project-memory.ts";
import { isSilenced } from "../../doctor/silence.ts";
import { createPatternMatcher } from "../../instructions/patterns.ts";
import { clip } from "../../system/format.ts";
import { isInside } from "../../system/paths.ts";
import { itemId, type QueuedItem, type ReviewItem } from "../item.ts";
import { type Edit, isEditable, toItem } from "./edits.ts";
import { unlinkImports } from "./unlink-import.ts";

export async function importItem(memory: ProjectMemory, { rule, importedBy }: ImportedRule): Promise<QueuedItem[]> {
  const { checkout, home } = memory.workspace;
  if (!isInside(checkout, rule.folder) || isSilenced(memory, { ...importedBy, code: "imported-rule" })) return [];
  // Without its import, a rule that matches nothing would never load.
  if (!listNamesBelow(memory, rule.folder).some(await createPatternMatcher(rule.patterns))) return [];
  const edits: Edit[] = [];
  for (const document of memory.instructions) {
    const { realPath: file, when, rule: isRule } = document.file;
    // A rule that another rule imports keeps its `paths`.
    if (when !== "start" || isRule || file === rule.realPath) continue;
    const apply = async (text: string | null) =>
      text === null ? undefined : unlinkImports(text, file, rule.realPath, home);
    if ((await apply(document.text)) === document.text) continue;
    if (!isEditable(memory, document)) return [];
    edits.push({ path: file, apply, document });
  }
  const item: ReviewItem = {
    id: itemId("split", rule.realPath),
    kind: "split",
    title: `Stop importing ${rule.path}, and keep a link to it.`,
    reason: `The import loads it in every session, although it has \`paths\`: ${clip(rule.patterns.join(", "), 200)}.`,
    path: importedBy.path,
    paths: rule.patterns,
  };
  return edits.length > 0 ? toItem(item, edits, rule.tokens) : [];
}
