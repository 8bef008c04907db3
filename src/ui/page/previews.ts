// Asks the library what approving an item would change. Each call builds the queue, so cards that appear together share one.
import { useEffect, useRef, useState } from "preact/hooks";
import type { EditedItem, ItemDiff, Preview, ReviewItem } from "../../index.ts";
import { type Failure, toFailure } from "../failure.ts";
import { call } from "./library.ts";

const TYPING_PAUSE_MS = 250;

type Answer = { diff?: ItemDiff[]; error?: Failure };

let batch: { approvals: EditedItem[]; previews: Promise<Preview[]> } | undefined;
let running: Promise<unknown> = Promise.resolve();

/** Only one call runs at a time. What is asked meanwhile goes into the next. */
function startBatch(): NonNullable<typeof batch> {
  const approvals: EditedItem[] = [];
  const previews = running
    .then(() => new Promise((resolve) => setTimeout(resolve)))
    .then(() => {
      batch = undefined;
      return call("preview", approvals);
    });
  running = previews.catch(() => {});
  return { approvals, previews };
}

async function requestPreview(approval: EditedItem): Promise<Answer> {
  batch ??= startBatch();
  const { approvals, previews } = batch;
  // A newer request for the same item replaces the one that is still waiting.
  const waiting = approvals.findIndex(({ id }) => id === approval.id);
  const at = waiting < 0 ? approvals.length : waiting;
  approvals[at] = approval;
  const { diff, error } = (await previews)[at] as Preview;
  return { diff, error: error && toFailure(error) };
}

/** Asks again after each edit, and when the queue is reloaded. Meanwhile the last answer stays, as `isOutdated`. */
export function usePreview(item: ReviewItem, approval: EditedItem | undefined): Answer & { isOutdated?: boolean } {
  const request = item.diff ? undefined : JSON.stringify(approval);
  const [last, setLast] = useState<Answer & { request?: string }>({});
  const previous = useRef(request);
  useEffect(() => {
    if (!request) return;
    let isWanted = true;
    async function ask(): Promise<void> {
      const answer = await requestPreview(approval as EditedItem).catch((error: Failure) => ({ error }));
      if (isWanted) setLast({ ...answer, request });
    }
    const timer = previous.current === request ? void ask() : setTimeout(ask, TYPING_PAUSE_MS);
    previous.current = request;
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [request, item]);
  return request ? { ...last, isOutdated: last.request !== request } : { diff: item.diff };
}
