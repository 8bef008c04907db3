// The one ranker. A document's BM25 score is added to that of its best passages, each read with its neighbours: the
// first finds what a text is about, and the second where the words of a query come together.
import { DAY } from "../system/words.ts";
import { specificity } from "./common-terms.ts";
import type { Period } from "./dates.ts";
import { type Clue, gatherClues } from "./evidence.ts";
import type { Query } from "./query.ts";
import type { Doc, TextIndex } from "./text-index.ts";
import { P } from "./tune.ts";

export interface Ranked<D> {
  doc: D;
  /** Relative to what the query could score, so that it can be compared across indexes. */
  score: number;
  /** Where its passages that match start, best first. */
  passages: number[];
}

type Index = Pick<TextIndex, "db" | "starts">;

/** Inverse document frequency, in the form that stays positive for a term that most documents hold. */
export const rarity = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));

const saturate = (count: number, relativeLength: number, k = P.k, b = P.b): number =>
  count / (count + k * (1 - b + b * relativeLength));

const weightAt = (place: number): number => (place & 1 ? P.user : 1);

/** What happened in a period is often spoken of in the weeks after it. */
function timeliness({ first, last }: Doc, { from, to }: Period): number {
  if (last < from) return 0;
  return first < to ? 1 : Math.max(0, 0.5 * (1 - (first - to) / (P.tail * DAY)));
}

interface Weighted extends Clue {
  inDoc: number;
  inPassage: number;
}

/** Each clue's share of the query, by its rarity among documents and among passages. */
function weigh(clues: Clue[], docs: number, passages: number): { clues: Weighted[]; total: number } {
  const all = clues.map((clue) => {
    let count = 0;
    for (const places of clue.places.values()) count += places.length;
    // A pair that occurs nowhere says nothing; a word that occurs nowhere is a part of the query that is not met.
    const weight = count === 0 && clue.terms.length === 0 ? 0 : clue.weight * (clue.terms[0] ? 1 - P.gen + P.gen * specificity(clue.terms[0]) : 1);
    const inPassage = weight * Math.log(1 + passages / (count + 0.5));
    return { ...clue, inDoc: weight * rarity(clue.places.size, docs), inPassage };
  });
  const [total, passageTotal] = [sum(all, (clue) => clue.inDoc), sum(all, (clue) => clue.inPassage)];
  for (const clue of all) {
    clue.inDoc /= total;
    clue.inPassage /= passageTotal;
  }
  return { clues: all, total };
}

function sum<T>(items: T[], value: (item: T) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

/** The score of each passage that matches: `alone`, and `around` with its neighbours. */
function scorePassages(doc: Doc, starts: number[], clues: Weighted[], usualLength: number) {
  const lengthOf = (i: number): number => ((starts[i + 1] ?? doc.length) - (starts[i] ?? doc.length)) / usualLength;
  const scores = new Map<number, { start: number; length: number; alone: number; around: number }>();
  const counted = clues.map(({ places, inPassage }) => {
    const counts = new Map<number, number>();
    let i = 0;
    for (const place of places.get(doc.id) ?? []) {
      while (i + 1 < starts.length && (starts[i + 1] as number) <= place >> 1) i++;
      counts.set(i, (counts.get(i) ?? 0) + weightAt(place));
      if (!scores.has(i)) scores.set(i, { start: starts[i] as number, length: lengthOf(i), alone: 0, around: 0 });
    }
    return { counts, inPassage };
  });
  for (const [i, score] of scores) {
    const length = (score.length + P.nb * ((i > 0 ? lengthOf(i - 1) : 0) + lengthOf(i + 1))) / (1 + 2 * P.nb);
    for (const { counts, inPassage } of counted) {
      if (counts.size === 0) continue;
      const own = counts.get(i) ?? 0;
      score.alone += inPassage * saturate(own, score.length, P.kt, P.bt);
      score.around +=
        inPassage * saturate(own + P.nb * ((counts.get(i - 1) ?? 0) + (counts.get(i + 1) ?? 0)), length, P.kt, P.bt);
    }
  }
  return [...scores.values()];
}

const byScore = <D extends Doc>(a: Ranked<D>, b: Ranked<D>): number =>
  b.score - a.score || b.doc.last - a.doc.last || (a.doc.key < b.doc.key ? -1 : 1);

/** At least the best `limit` of `among`, if as many match, best first. */
export function rank<D extends Doc>(index: Index, among: D[], query: Query, limit: number) {
  const docs = new Map<number, D>();
  let [length, passages] = [0, 0];
  for (const doc of among) {
    docs.set(doc.id, doc);
    length += doc.length;
    passages += doc.passages;
  }
  const { clues, total } = weigh(gatherClues(index, query, docs), docs.size, passages);
  const found = new Map<number, Ranked<D>>();
  const credit = (doc: D, score: number): void => {
    const known = found.get(doc.id);
    if (known) known.score += score;
    else found.set(doc.id, { doc, score, passages: [] });
  };

  for (const { places, inDoc } of clues) {
    places.forEach((own, id) => {
      const doc = docs.get(id) as D;
      let count = 0;
      for (let i = 0; i < own.length; i++) count += weightAt(own[i] as number);
      credit(doc, inDoc * saturate(count, (doc.length * docs.size) / length));
    });
  }
  const { period } = query;
  if (period) {
    const timely = among.filter((doc) => timeliness(doc, period) === 1);
    const worth = (P.date * rarity(timely.length, docs.size)) / total;
    if (query.onlyPeriod) for (const doc of timely) credit(doc, 1);
    for (const hit of found.values()) hit.score += worth * timeliness(hit.doc, period);
  }

  const hits = [...found.values()].sort(byScore).slice(0, Math.max(P.short, 2 * limit));
  for (const hit of hits) {
    const scores = scorePassages(hit.doc, index.starts(hit.doc), clues, length / passages);
    const alone = scores.map((score) => score.alone).sort((a, b) => b - a);
    hit.score +=
      P.ww * scores.reduce((best, { around }) => Math.max(best, around), 0) +
      P.w2 * (alone[1] ?? 0) +
      P.wt * (alone[0] ?? 0);
    // Of two passages that match alike, the longer tells more.
    const worth = ({ alone, around, length }: (typeof scores)[number]): number => (alone + around) * length ** P.pl;
    hit.passages = scores.sort((a, b) => worth(b) - worth(a)).map(({ start }) => start);
  }
  return { hits: hits.sort(byScore), clues };
}
