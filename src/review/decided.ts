// Records the review items that should not be shown again. Only their ids are stored, and an id contains no item text.
import path from "node:path";
import { applyPlan } from "../changes/apply.ts";
import { tryOrUndefined } from "../system/errors.ts";
import { readText } from "../system/files.ts";
import { type DataFile, readData, serializeData } from "../workspace/data-folder.ts";
import type { MachinePaths } from "../workspace/machine-paths.ts";
import type { QueuedItem, ReviewKind } from "./item.ts";

/** Items that were settled, or else returned to the queue. */
interface Effect {
  ids: string[];
  settled: boolean;
}

interface Decided {
  settled: string[];
  /** The decisions that last only as long as a change in the history, by that change's id. */
  byChange: Record<string, Effect>;
}

const DECIDED_FILE: DataFile<Decided> = { name: "review.json", version: 1, empty: { settled: [], byChange: {} } };

export const allItemIds = ({ item, otherIds = [] }: QueuedItem): string[] => [item.id, ...otherIds];

export function markDecided(machine: MachinePaths, entries: QueuedItem[]): QueuedItem[] {
  const settled = new Set(readData(machine, DECIDED_FILE).settled);
  return entries.map((entry) =>
    allItemIds(entry).some((id) => settled.has(id)) ? { ...entry, item: { ...entry.item, settled: true } } : entry,
  );
}

/** Making a note global waits for a doubt about it to be settled, and replaces promoting it. */
const RIVALS: [kind: ReviewKind, rivalKinds: ReviewKind[]][] = [
  ["global", ["drop", "merge", "move", "check"]],
  ["promote", ["global"]],
];

/** Adds the kinds that `listWaiting` must see to tell which items of these kinds are waiting. */
export const withRivalKinds = (kinds: readonly ReviewKind[]): readonly ReviewKind[] =>
  RIVALS.reduceRight((all, [kind, rivalKinds]) => (all.includes(kind) ? all.concat(rivalKinds) : all), kinds);

/** Lists the undecided items, except those that have a rival for the same note. */
export function listWaiting(queue: QueuedItem[]): QueuedItem[] {
  const without = (entries: QueuedItem[], [kind, rivalKinds]: (typeof RIVALS)[number]): QueuedItem[] => {
    if (!entries.some(({ item }) => item.kind === kind)) return entries;
    const rivals = entries.filter(({ item }) => rivalKinds.includes(item.kind));
    const taken = new Set(rivals.flatMap(({ notes }) => notes.map((note) => note.path)));
    return entries.filter(({ item, notes }) => item.kind !== kind || !notes.some((note) => taken.has(note.path)));
  };
  const undecided = queue.filter(({ item }) => !item.settled);
  return RIVALS.reduce(without, undecided);
}

async function updateDecided(machine: MachinePaths, { ids, settled }: Effect, byChange = {}): Promise<void> {
  if (ids.length === 0) return;
  const file = path.join(machine.dataDir, DECIDED_FILE.name);
  await applyPlan(machine, () => {
    const known = readData(machine, DECIDED_FILE);
    const all = new Set(known.settled);
    for (const id of ids) all[settled ? "add" : "delete"](id);
    const after = serializeData(DECIDED_FILE, { settled: [...all], byChange: { ...known.byChange, ...byChange } });
    return [{ path: file, before: readText(file) ?? null, after }];
  });
}

export const recordDecided = (machine: MachinePaths, ids: string[], byChange: Decided["byChange"]): Promise<void> =>
  updateDecided(machine, { ids, settled: true }, byChange);

export const forgetDecided = (machine: MachinePaths, ids: string[]): Promise<void> =>
  updateDecided(machine, { ids, settled: false });

/** Reverses what the undone change did to the queue. The undo is noted too, since it can be undone in turn. */
export async function followUndo(machine: MachinePaths, undoneId: string, undoId: string): Promise<void> {
  // The undo is done by now. If it seemed to fail, a second try would undo another change. `review` reports the file.
  const effect = tryOrUndefined(() => readData(machine, DECIDED_FILE).byChange[undoneId]);
  if (!effect) return;
  const reversed = { ...effect, settled: !effect.settled };
  await updateDecided(machine, reversed, { [undoId]: reversed });
}
