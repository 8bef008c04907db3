// Finds the documents that contain a query's quoted phrases exactly, apart from case and white space.
import { addTo } from "../system/collections.ts";
import { getSearchableText } from "./passages.ts";
import { readPostings } from "./postings.ts";
import { parseQuery, phrasePattern } from "./query.ts";
import type { DocStats, SearchableIndex } from "./text-index.ts";

/** A hit shows no more passages than this, so no more are checked. */
const MAX_PASSAGES = 3;

/** Lists the starts of the passages that contain any of `occurrences`. Both lists are in ascending order. */
function findPassages(starts: number[], occurrences: Int32Array): Set<number> {
  const found = new Set<number>();
  let i = 0;
  for (const occurrence of occurrences) {
    while ((starts[i + 1] ?? Infinity) <= occurrence >> 1) i++;
    found.add(starts[i] as number);
  }
  return found;
}

/** Yields each document that has all of `terms`, with the starts of the passages that have them all. */
export function* findPassagesWithTerms<D extends DocStats>(index: SearchableIndex, docs: D[], terms: string[]) {
  const wanted = new Set(docs.map(({ id }) => id));
  const postings = terms.map((term) => readPostings(index.db, [term], wanted));
  for (const doc of docs) {
    if (!postings.every((each) => each.has(doc.id))) continue;
    const starts = index.passageStarts(doc);
    const [first = [], ...rest] = postings.map((each) => findPassages(starts, each.get(doc.id) as Int32Array));
    yield { doc, starts: [...first].filter((start) => rest.every((others) => others.has(start))) };
  }
}

function findCandidates(index: SearchableIndex, docs: DocStats[], phrase: string) {
  const terms = parseQuery(phrase, { dates: false }).terms.flatMap(({ term, prefix }) => (prefix ? [] : term));
  if (terms.length > 0) return findPassagesWithTerms(index, docs, terms);
  const found = index.findLiteral(docs, phrase);
  return docs.map((doc) => ({ doc, starts: found.get(doc.id) ?? [] }));
}

/** Maps a document's id to one list for each phrase that it contains: the starts of some passages with that phrase. */
export function findPhrases(index: SearchableIndex, docs: DocStats[], phrases: string[]): Map<number, number[][]> {
  const found = new Map<number, number[][]>();
  for (const phrase of phrases) {
    const pattern = phrasePattern(phrase);
    for (const { doc, starts } of findCandidates(index, docs, phrase)) {
      const exact: number[] = [];
      for (const start of starts) {
        if (pattern.test(getSearchableText(index.passageAt(doc, start))) && exact.push(start) === MAX_PASSAGES) break;
      }
      if (exact.length > 0) addTo(found, doc.id, exact);
    }
  }
  return found;
}
