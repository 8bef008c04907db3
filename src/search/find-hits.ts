// Runs a query on the notes or on the sessions, and puts exact matches of its phrases first.
import { createExcerpter, type Excerpt } from "./excerpt.ts";
import { findPhrases } from "./phrases.ts";
import { phrasePattern, type Query } from "./query.ts";
import { type Ranked, rank } from "./rank.ts";
import type { DocStats, SearchableIndex } from "./text-index.ts";

const MIN_SHORTLIST_SIZE = 50;

export interface Found<D> {
  hits: Ranked<D>[];
  /** Makes an excerpt of a hit's passage. */
  excerpt(text: string): Excerpt;
  /** The terms of the query that none of the documents has. */
  absent: string[];
}

function findLiteralHits<D extends DocStats>(index: SearchableIndex, docs: D[], literal: string): Found<D> {
  const found = index.findLiteral(docs, literal);
  const hits = docs.flatMap((doc): Ranked<D>[] => {
    const starts = found.get(doc.id);
    return starts ? [{ doc, score: 1, coverage: 1, phrases: 0, passages: () => starts }] : [];
  });
  return { hits: hits.sort((a, b) => b.doc.last - a.doc.last), excerpt: createExcerpter(literal), absent: [] };
}

export function findHits<D extends DocStats>(index: SearchableIndex, docs: D[], query: Query, limit: number): Found<D> {
  if (query.literal !== undefined && !query.onlyPeriod) return findLiteralHits(index, docs, query.literal);
  const exact = findPhrases(index, docs, query.phrases);
  const { hits, terms, absent } = rank(index, docs, query, Math.max(MIN_SHORTLIST_SIZE, 2 * limit), exact);
  return { hits, excerpt: createExcerpter(terms, query.phrases.map(phrasePattern)), absent };
}
