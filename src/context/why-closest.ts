// Finds the lines that come closest to some words, with the ranker of `search`.
import { type Line, matchLines, withIndexOf } from "../search/lines.ts";
import { parseQuery } from "../search/query.ts";
import { rank } from "../search/rank.ts";
import { specificity } from "../search/specificity.ts";
import { summarizeTerms } from "../text/term-summary.ts";

const MAX_LINES = 3;
/** Only this many lines are indexed: those with the most of the words. */
const MAX_CANDIDATES = 200;
const MIN_SHARE_OF_BEST = 0.7;

/**
 * Returns the best lines first, without those that match `exact`. Each has at least `minShare` of the words. Ordinary
 * words count less, and those that only phrase an instruction, such as "prefer", do not count.
 */
export async function findClosestLines(texts: Map<string, string>, words: string, exact: RegExp, minShare: number) {
  const query = parseQuery(words, { dates: false });
  const subject = summarizeTerms(words).terms;
  for (const each of query.terms) each.weight *= subject.has(each.term) ? specificity(each.term) : 0;
  const lines = matchLines(texts, query.terms)
    .filter(({ share, text }) => share >= minShare && text.search(exact) < 0)
    .slice(0, MAX_CANDIDATES);
  if (lines.length === 0) return [];
  return withIndexOf(lines, (index, docs): Line[] => {
    const { hits } = rank(index, docs, query, MAX_LINES);
    const close = hits.filter(({ score }) => score >= MIN_SHARE_OF_BEST * (hits[0]?.score ?? 0));
    return close.flatMap(({ doc }) => lines[Number(doc.key)] ?? []);
  });
}
