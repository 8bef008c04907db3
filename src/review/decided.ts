// The items not to ask about again. Only their ids are kept, which hold none of their text.
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { readText } from "../system/files.ts";
import { type DataFile, readData, serializeData } from "../workspace/data-folder.ts";
import type { MachinePaths } from "../workspace/machine-paths.ts";
import type { QueuedItem } from "./item.ts";

const SETTLED: DataFile<{ settled: string[] }> = { name: "review.json", version: 1, empty: { settled: [] } };

export const allItemIds = ({ item, otherIds: aliases = [] }: QueuedItem): string[] => [item.id, ...aliases];

export function markDecided(places: MachinePaths, entries: QueuedItem[]): QueuedItem[] {
  const settled = new Set(readData(places, SETTLED).settled);
  return entries.map((entry) =>
    allItemIds(entry).some((id) => settled.has(id)) ? { ...entry, item: { ...entry.item, settled: true } } : entry,
  );
}

export async function recordDecided(places: MachinePaths, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const file = path.join(places.dataDir, SETTLED.name);
  await applyPlan(places, () => {
    const settled = [...new Set([...readData(places, SETTLED).settled, ...ids])];
    return [{ path: file, before: readText(file) ?? null, after: serializeData(SETTLED, { settled }) }];
  });
}
