import { clip, count } from "../system/format.ts";
import type { Separation } from "../upkeep/sharing/separate.ts";
import { itemId, type QueuedItem } from "./item.ts";

/** One item moves the notes that are known to be this project's. Each note of unknown origin has its own item. */
export function separationItems(separation: Separation | null): QueuedItem[] {
  if (!separation) return [];
  const { from, to, others, isApart, own, unknown } = separation;
  const names = own.map(({ name }) => name);
  const separate: QueuedItem = {
    item: {
      id: itemId("separate", to, names),
      kind: "separate",
      title: `Give this project the memory folder ${to}, and move ${count(own.length, "note")} of its own there.`,
      reason: `It shares ${from} with ${others.join(", ")}.`,
      evidence: names.length > 0 ? [clip(names.join(", "), 300)] : [],
    },
    notes: [],
  };
  const claims = unknown.map(({ name, path, probably }): QueuedItem => {
    const title = `Move ${name} to this project's own memory folder.`;
    const reason = `Nothing proves which project saved it.${probably ? ` It was probably ${probably}.` : ""}`;
    return { item: { id: itemId("claim", to, path), kind: "claim", title, reason, path }, notes: [], target: name };
  });
  return isApart && own.length === 0 ? claims : [separate, ...claims];
}
