// The one ranker. A document's BM25 score is added to that of its best passages: the first finds what a text is about,
// and the second where the words of a query come together.
import { DAY } from "../system/words.ts";
import type { Period } from "../text/dates.ts";
import { rarity, saturate, weightAt } from "./bm25.ts";
import { type Clue, gatherClues } from "./evidence.ts";
import type { Query } from "./query.ts";
import { rankPassages } from "./rank-passages.ts";
import type { Sized, TextIndex } from "./text-index.ts";

/** How many documents have their passages looked at, at least. */
const SHORTLIST = 50;
/** A period in a query counts as two words that are as rare as it is. */
const PERIOD = 2;
/** What happened in a period is still spoken of for some time. */
const AFTERMATH = 30 * DAY;

export interface Ranked<D> {
  doc: D;
  /** Relative to what the query could score, so that it can be compared across indexes. */
  score: number;
  /** Where its passages that match start, best first. */
  passages(): number[];
}

function timeliness({ first, last }: Sized, { from, to }: Period): number {
  if (last < from) return 0;
  return first < to ? 1 : Math.max(0, 1 - (first - to) / AFTERMATH) / 2;
}

/** The clues, each weighted by its share of the query. */
function shares(clues: Clue[], rarityOf: (clue: Clue) => number): { shared: Clue[]; total: number } {
  const weights = clues.map((clue) => clue.weight * rarityOf(clue));
  const total = weights.reduce((sum, weight) => sum + weight, 0) || 1;
  return { shared: clues.map((clue, i) => ({ ...clue, weight: (weights[i] as number) / total })), total };
}

function occurrences({ places }: Clue): number {
  let count = 0;
  places.forEach((own) => {
    count += own.length;
  });
  return count;
}

const byScore = (a: { doc: Sized; score: number }, b: { doc: Sized; score: number }): number =>
  b.score - a.score || b.doc.last - a.doc.last || a.doc.id - b.doc.id;

/** At least the best `limit` of `among`, if as many match, best first; and the terms that were looked for. */
export function rank<D extends Sized>(
  index: Pick<TextIndex, "db" | "starts">,
  among: D[],
  query: Query,
  limit: number,
) {
  const docs = new Map<number, D>();
  let [length, passages] = [0, 0];
  // This runs once, before it can be optimised, and until then `for…of` makes an object for each step.
  among.forEach((doc) => {
    docs.set(doc.id, doc);
    length += doc.length;
    passages += doc.passages;
  });
  // A pair that occurs nowhere says nothing, but a word that occurs nowhere is a part of the query that is not met.
  const clues = gatherClues(index, query, docs).filter(({ terms, places }) => terms.length + places.size > 0);
  const inDocs = shares(clues, ({ places }) => rarity(places.size, docs.size));
  const inPassages = shares(clues, (clue) => Math.log(1 + passages / (occurrences(clue) + 0.5)));

  const found = new Map<number, { doc: D; score: number }>();
  for (const { places, weight } of inDocs.shared) {
    places.forEach((own, id) => {
      const hit = found.get(id) ?? { doc: docs.get(id) as D, score: 0 };
      let count = 0;
      for (let i = 0; i < own.length; i++) count += weightAt(own[i] as number);
      hit.score += weight * saturate(count, (hit.doc.length * docs.size) / length);
      found.set(id, hit);
    });
  }
  const { period } = query;
  if (period) {
    const timely = among.filter((doc) => timeliness(doc, period) === 1);
    const worth = (PERIOD * rarity(timely.length, docs.size)) / inDocs.total;
    for (const hit of found.values()) hit.score += worth * timeliness(hit.doc, period);
    if (query.onlyPeriod) for (const doc of timely) found.set(doc.id, { doc, score: 2 + worth });
  }

  const count = Math.max(SHORTLIST, 2 * limit);
  // Sorting bare numbers is far quicker than sorting every hit.
  const all = [...found.values()];
  const least = new Float64Array(all.map(({ score }) => score)).sort().at(-count) ?? 0;
  const shortlist = all
    .filter(({ score }) => score >= least)
    .sort(byScore)
    .slice(0, count);
  const hits = shortlist.map(({ doc, score }): Ranked<D> => {
    const inside = rankPassages(doc, index.starts(doc), inPassages.shared, length / passages);
    return { doc, score: score + inside.score, passages: inside.passages };
  });
  return { hits: hits.sort(byScore), terms: clues.flatMap(({ terms }) => terms) };
}
