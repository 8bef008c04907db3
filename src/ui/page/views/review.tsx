import { useEffect, useState } from "preact/hooks";
import type { ReviewItem } from "../../../index.ts";
import { count } from "../../../system/format.ts";
import { AllSwitch, Paged } from "../components/controls.tsx";
import { Heading } from "../components/heading.tsx";
import { Empty, Loaded } from "../components/messages.tsx";
import { ProblemList } from "../components/problem-list.tsx";
import { ReviewCard } from "../components/review-card.tsx";
import { useDecided } from "../decisions.ts";
import { useQuery } from "../library.ts";
import type { Route } from "../route.ts";
import { listUnsavedEdits } from "../unsaved-edits.ts";

const PAGE_SIZE = 20;

/** Asks for the first page, and then for the whole queue if there may be more, since that takes far longer. */
function useQueue(all: boolean) {
  const [limit, setLimit] = useState<number | undefined>(PAGE_SIZE);
  const queue = useQuery("review", { all, limit });
  const isPartial = queue.value?.length === PAGE_SIZE && (limit !== undefined || queue.pending);
  useEffect(() => {
    if (isPartial) setLimit(undefined);
  }, [isPartial]);
  return { queue, isPartial };
}

/** An item with an unsaved edit stays visible, even if it leaves the queue or the queue cannot be loaded. */
function Queue({ queue, isPartial }: { queue?: ReviewItem[]; isPartial: boolean }) {
  const { isShown, hide } = useDecided(queue);
  const orphaned = listUnsavedEdits("review").flatMap(({ item }) =>
    queue?.some(({ id }) => id === item.id) ? [] : item,
  );
  const items = [...orphaned, ...(queue ?? [])].filter(isShown);
  if (!queue && items.length === 0) return null;
  return (
    <section aria-label="Queue">
      <h2 tabIndex={-1}>
        Waiting for you <small>{isPartial ? "Counting…" : count(items.length, "item")}</small>
      </h2>
      {items.length === 0 && !isPartial && (
        <Empty title="Nothing to review">
          Repairs, outdated notes and instructions that you keep repeating appear here.
        </Empty>
      )}
      <Paged items={items} size={PAGE_SIZE}>
        {(shown) => (
          <ol class="cards">
            {shown.map((item) => (
              <ReviewCard
                key={item.id}
                item={item}
                hasLeftQueue={!!queue && !isPartial && orphaned.includes(item)}
                onDone={() => hide(item)}
              />
            ))}
          </ol>
        )}
      </Paged>
    </section>
  );
}

function Health() {
  const health = useQuery("doctor");
  return (
    <section aria-label="Health">
      <h2>Health {health.value && <small>{count(health.value.length, "finding")}</small>}</h2>
      <Loaded answer={health} waiting="Checking…">
        {(findings) =>
          findings.length > 0 ? (
            <ProblemList problems={findings} size={30} />
          ) : (
            <Empty title="No problems">All checks passed.</Empty>
          )
        }
      </Loaded>
    </section>
  );
}

export function ReviewView({ all }: Route) {
  const { queue, isPartial } = useQueue(!!all);
  return (
    <div class="page">
      <Heading
        title="Review"
        about="Nothing here happens until you approve it, and every change to a file can be undone."
      >
        <AllSwitch label="Include decided" on={!!all} />
      </Heading>
      <Loaded answer={queue} waiting="Checking notes and sessions…" />
      <Queue queue={queue.value} isPartial={isPartial} />
      {/* Both calls read every note, so making them together would slow down the queue. */}
      {(queue.value || queue.error) && !isPartial && <Health />}
    </div>
  );
}
