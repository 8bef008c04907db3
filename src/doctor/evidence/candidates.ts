// Finds texts that may be similar without comparing every pair. Similar texts share their rarest terms.
import { addTo } from "../../system/collections.ts";
import type { Claim } from "../../text/negation.ts";

const MAX_RARE_TERMS = 8;
const MAX_ITEMS_PER_TERM = 12;
const MAX_FOUND = 8;

/** Returns a function that finds the few `items` that share the most rare terms with a given text. */
export function createCandidateFinder<T>(items: T[], getSummary: (item: T) => Claim) {
  const postings = new Map<string, T[]>();
  for (const item of items) for (const term of getSummary(item).terms) addTo(postings, term, item);
  return ({ terms }: Claim, self?: T): T[] => {
    const lists = [...terms].map((term) => postings.get(term) ?? []).filter(({ length }) => length > (self ? 1 : 0));
    const scores = new Map<T, number>();
    for (const list of lists.sort((a, b) => a.length - b.length).slice(0, MAX_RARE_TERMS)) {
      for (const item of list.slice(0, MAX_ITEMS_PER_TERM))
        if (item !== self) scores.set(item, (scores.get(item) ?? 0) + 1 + 1 / list.length);
    }
    const best = [...scores].sort((a, b) => b[1] - a[1]);
    return best.slice(0, MAX_FOUND).map(([item]) => item);
  };
}
