// What the index knows of a query: where each of its terms and pairs of terms occurs, and how rare they are.

import { isUnspaced } from "../text/terms.ts";
import { completions, type Places, readPlaces } from "./postings.ts";
import type { Query, QueryTerm } from "./query.ts";
import type { Sized, TextIndex } from "./text-index.ts";

/** Two words that follow each other as they do in the query count for half a word more. */
const PAIR = 0.5;

export interface Clue {
  /** The terms that count as it. A pair has none. */
  terms: string[];
  weight: number;
  places: Places;
}

type Index = Pick<TextIndex, "db">;

function termsFor({ db }: Index, { term, prefix }: QueryTerm): string[] {
  if (!prefix) return [term];
  const found = completions(db, prefix, isUnspaced(prefix) ? 1000 : 12);
  // Half of "running" is typed, but only "run" is stored.
  const shorter = found.length > 0 ? [] : [1, 2, 3, 4].map((cut) => prefix.slice(0, -cut)).filter((stem) => stem[2]);
  return [...new Set([term, ...found, ...shorter])];
}

/** The places of `first` that `second` directly follows. */
function adjacent(first: Places, second: Places): Places {
  const found: Places = new Map();
  for (const doc of (first.size < second.size ? first : second).keys()) {
    const a = first.get(doc);
    const b = second.get(doc);
    if (!a || !b) continue;
    const places: number[] = [];
    for (let i = 0, j = 0; i < a.length && j < b.length; ) {
      const gap = (b[j] as number) - (a[i] as number) - 2;
      if (gap === 0) places.push(a[i] as number);
      if (gap < 0) j++;
      else i++;
    }
    if (places.length > 0) found.set(doc, new Int32Array(places));
  }
  return found;
}

export function gatherClues(index: Index, query: Query, docs: Map<number, Sized>): Clue[] {
  const words = new Map(
    query.terms.map((wanted) => {
      const terms = termsFor(index, wanted);
      return [wanted.term, { terms, weight: wanted.weight, places: readPlaces(index.db, terms, docs) }];
    }),
  );
  const pairs = new Map<string, Clue>();
  for (const pair of query.pairs) {
    const [first, second] = pair.map((term) => words.get(term));
    if (!first || !second || pairs.has(pair.join())) continue;
    pairs.set(pair.join(), { terms: [], weight: PAIR, places: adjacent(first.places, second.places) });
  }
  return [...words.values(), ...pairs.values()];
}
