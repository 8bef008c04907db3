// The items not to ask about again. Only their ids are kept, which hold none of their text.
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { readText } from "../system/files.ts";
import { type DataFile, dataText, readData } from "../workspace/data.ts";
import type { Places } from "../workspace/places.ts";
import type { Entry } from "./item.ts";

const SETTLED: DataFile<{ settled: string[] }> = { name: "review.json", version: 1, empty: { settled: [] } };

export const idsOf = ({ item, aliases = [] }: Entry): string[] => [item.id, ...aliases];

export function markSettled(places: Places, entries: Entry[]): Entry[] {
  const settled = new Set(readData(places, SETTLED).settled);
  return entries.map((entry) =>
    idsOf(entry).some((id) => settled.has(id)) ? { ...entry, item: { ...entry.item, settled: true } } : entry,
  );
}

export async function settle(places: Places, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const file = path.join(places.dataDir, SETTLED.name);
  await applyPlan(places, () => {
    const settled = [...new Set([...readData(places, SETTLED).settled, ...ids])];
    return [{ path: file, before: readText(file) ?? null, after: dataText(SETTLED, { settled }) }];
  });
}
