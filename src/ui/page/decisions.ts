// Sends a decision on a review item, and words its outcome.
import { useLayoutEffect, useState } from "preact/hooks";
import type { Decision, ReviewItem } from "../../index.ts";
import { clip } from "../../system/format.ts";
import type { Owner } from "../calls.ts";
import { nameFiles, type Outcome } from "./actions.ts";
import { callFor, currentOwner } from "./library.ts";

/** Every `learn` item has the same title, and the titles of repairs name no file. */
function describeItem({ kind, title, text = "", path = "" }: ReviewItem): string {
  if (kind === "learn") return `Add "${clip(text, 80)}" to an instruction file.`;
  return kind === "fix" ? title.replace(/\.?$/, () => ` (${nameFiles([path])}).`) : title;
}

/** `what` names the decision that is taken back. */
export async function reopenItem(owner: Owner, item: ReviewItem, what: string): Promise<Outcome> {
  await callFor(owner, "reopen", item.id);
  return { message: `Undid ${what}: ${describeItem(item)} It is back in the queue.` };
}

export async function decideItem(item: ReviewItem, decision: Decision): Promise<Outcome> {
  const owner = currentOwner();
  const { approved, files, change } = await callFor(owner, "decide", [decision]);
  const title = describeItem(approved[0] ?? item);
  if (decision.action === "reject")
    return { message: `Rejected: ${title}`, takeBack: () => reopenItem(owner, item, "the rejection") };
  return {
    message: `Approved: ${title}${files.length > 0 ? ` Changed ${nameFiles(files)}.` : ""}`,
    change,
    subject: `the approval: ${title}`,
    takeBack: item.kind === "erase" ? undefined : () => reopenItem(owner, item, "the approval"),
  };
}

/** Reloading the queue can take seconds, so a decided item is hidden at once, until the next `queue` arrives. */
export function useDecided(queue: ReviewItem[] | undefined) {
  const [decided, setDecided] = useState<string[]>([]);
  useLayoutEffect(() => setDecided([]), [queue]);
  return {
    isShown: ({ id }: ReviewItem): boolean => !decided.includes(id),
    hide: ({ id }: ReviewItem): void => setDecided((before) => [...before, id]),
  };
}
