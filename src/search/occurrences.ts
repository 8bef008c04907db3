// Looks up where each term of a query, and each pair of adjacent terms, occurs in the search index.
import type { Database } from "../system/sqlite.ts";
import { isUnspacedScript } from "../text/terms.ts";
import { findCompletions, type Postings, readPostings } from "./postings.ts";
import type { Query, QueryTerm } from "./query.ts";
import type { DocStats } from "./text-index.ts";

/** The bonus for two words that are adjacent in both the query and the text. A single word weighs 1. */
const PAIR_WEIGHT = 0.5;

/** One word of a query, or one pair of adjacent words. */
export interface QueryPart {
  /** The indexed terms that match the word. It is empty for a pair. */
  terms: string[];
  weight: number;
  postings: Postings;
}

function expandPrefix(db: Database, { term, prefix }: QueryTerm): string[] {
  if (!prefix) return [term];
  const found = findCompletions(db, prefix, isUnspacedScript(prefix) ? 1000 : 12);
  // A prefix can be longer than the stored stem: "runni" must find "run".
  const shorter = found.length > 0 ? [] : [1, 2, 3, 4].map((cut) => prefix.slice(0, -cut)).filter((stem) => stem[2]);
  return [...new Set([term, ...found, ...shorter])];
}

/** The occurrences of `first` that are directly followed by `second`. */
function findAdjacent(first: Postings, second: Postings): Postings {
  const found: Postings = new Map();
  for (const doc of (first.size < second.size ? first : second).keys()) {
    const a = first.get(doc);
    const b = second.get(doc);
    if (!a || !b) continue;
    const occurrences: number[] = [];
    for (let i = 0, j = 0; i < a.length && j < b.length; ) {
      const gap = (b[j] as number) - (a[i] as number) - 2; // `Postings` stores each position doubled.
      if (gap === 0) occurrences.push(a[i] as number);
      if (gap < 0) j++;
      else i++;
    }
    if (occurrences.length > 0) found.set(doc, new Int32Array(occurrences));
  }
  return found;
}

/** A pair that occurs nowhere is left out. A word that occurs nowhere is kept, so it adds to the query's weight. */
export function lookUpQuery(db: Database, query: Query, docs: Map<number, DocStats>): QueryPart[] {
  const words = new Map(
    query.terms.map((queryTerm) => {
      const terms = expandPrefix(db, queryTerm);
      return [queryTerm.term, { terms, weight: queryTerm.weight, postings: readPostings(db, terms, docs) }];
    }),
  );
  const pairs = new Map<string, QueryPart>();
  for (const pair of query.pairs) {
    const [first, second] = pair.map((term) => words.get(term));
    if (!first || !second || pairs.has(pair.join())) continue;
    pairs.set(pair.join(), { terms: [], weight: PAIR_WEIGHT, postings: findAdjacent(first.postings, second.postings) });
  }
  return [...words.values(), ...[...pairs.values()].filter(({ postings }) => postings.size > 0)];
}
