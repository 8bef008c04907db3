import { count } from "../../../system/format.ts";
import { useDecided } from "../decisions.ts";
import { useQuery } from "../library.ts";
import { Paged } from "./controls.tsx";
import { Empty, Loaded } from "./messages.tsx";
import { ReviewCard } from "./review-card.tsx";

/** Shows the review items that would make the start smaller. */
export function SplitItems() {
  const answer = useQuery("review", { kinds: ["split"] });
  const { isShown, hide } = useDecided(answer.value);
  const items = answer.value?.filter(isShown) ?? [];
  return (
    <section aria-label="Could load later">
      <h2 tabIndex={-1}>Could load later {answer.value && <small>{count(items.length, "item")}</small>}</h2>
      <Loaded answer={answer} waiting="Checking sections…">
        {() =>
          items.length === 0 ? (
            <Empty title="Nothing to move">A section that is only about some of the files appears here.</Empty>
          ) : (
            <Paged items={items} size={5}>
              {(shown) => (
                <ol class="cards">
                  {shown.map((item) => (
                    <ReviewCard key={item.id} item={item} onDone={() => hide(item)} />
                  ))}
                </ol>
              )}
            </Paged>
          )
        }
      </Loaded>
    </section>
  );
}
