// Records the review items that should not be shown again. Only their ids are stored, and an id contains no item text.
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { readText } from "../system/files.ts";
import { type DataFile, readData, serializeData } from "../workspace/data-folder.ts";
import type { MachinePaths } from "../workspace/machine-paths.ts";
import type { QueuedItem } from "./item.ts";

const DECIDED_FILE: DataFile<{ settled: string[] }> = { name: "review.json", version: 1, empty: { settled: [] } };

export const allItemIds = ({ item, otherIds = [] }: QueuedItem): string[] => [item.id, ...otherIds];

export function markDecided(machine: MachinePaths, entries: QueuedItem[]): QueuedItem[] {
  const settled = new Set(readData(machine, DECIDED_FILE).settled);
  return entries.map((entry) =>
    allItemIds(entry).some((id) => settled.has(id)) ? { ...entry, item: { ...entry.item, settled: true } } : entry,
  );
}

export async function recordDecided(machine: MachinePaths, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const file = path.join(machine.dataDir, DECIDED_FILE.name);
  await applyPlan(machine, () => {
    const settled = [...new Set([...readData(machine, DECIDED_FILE).settled, ...ids])];
    return [{ path: file, before: readText(file) ?? null, after: serializeData(DECIDED_FILE, { settled }) }];
  });
}
