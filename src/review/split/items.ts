// The review items that make the start smaller: a section moves into a path rule, or a path rule stops being imported.
import { findImportedRules } from "../../doctor/evidence/files/imported-rules.ts";
import type { ProjectMemory } from "../../doctor/project-memory.ts";
import type { QueuedItem } from "../item.ts";
import { importItem } from "./import-item.ts";
import { findSectionItems } from "./section-items.ts";

/** Lists the items, with the largest saving first. */
export async function findSplitItems(memory: ProjectMemory): Promise<QueuedItem[]> {
  const [items, taken] = [[] as QueuedItem[], new Set<string>()];
  for (const imported of await findImportedRules(memory)) items.push(...(await importItem(memory, imported)));
  for (const document of memory.instructions) items.push(...(await findSectionItems(memory, document, taken)));
  return items.sort((a, b) => (b.item.tokensSaved ?? 0) - (a.item.tokensSaved ?? 0));
}
