// Finds texts that may be similar without comparing every pair. Similar texts share their rarest terms.

/** How many items have a term, and the positions of the first few. */
interface Posting {
  count: number;
  first: number[];
}

const MAX_RARE_TERMS = 8;
const MAX_ITEMS_PER_TERM = 12;
const MAX_FOUND = 8;

/** Returns the `max` highest values, keeping the order of equal ones. This is much faster than sorting them all. */
function pickBest<T>(values: T[], max: number, rank: (value: T) => number): T[] {
  const best: T[] = [];
  for (const value of values) {
    let at = best.length;
    for (; at > 0 && rank(best[at - 1] as T) < rank(value); at--) if (at < max) best[at] = best[at - 1] as T;
    if (at < max) best[at] = value;
  }
  return best;
}

/** Returns a function that finds the few `items` that share the most rare terms with a given text. */
export function createCandidateFinder<T>(items: T[], getTerms: (item: T) => Iterable<string>) {
  const postings = new Map<string, Posting>();
  for (const [i, item] of items.entries()) {
    for (const term of getTerms(item)) {
      const posting = postings.get(term);
      if (!posting) postings.set(term, { count: 1, first: [i] });
      else if (posting.count++ < MAX_ITEMS_PER_TERM) posting.first.push(i);
    }
  }
  const scores = new Float64Array(items.length);
  return (terms: Iterable<string>, self?: T): T[] => {
    const [shared, scored]: [Posting[], number[]] = [[], []];
    for (const term of terms) {
      const posting = postings.get(term);
      if (posting && posting.count > (self ? 1 : 0)) shared.push(posting);
    }
    for (const { count, first } of pickBest(shared, MAX_RARE_TERMS, (posting) => -posting.count)) {
      for (const i of first) {
        if (items[i] === self) continue;
        if (!scores[i]) scored.push(i);
        scores[i] = (scores[i] as number) + 1 + 1 / count;
      }
    }
    const best = pickBest(scored, MAX_FOUND, (i) => scores[i] as number);
    for (const i of scored) scores[i] = 0;
    return best.map((i) => items[i] as T);
  };
}
