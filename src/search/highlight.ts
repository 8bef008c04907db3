// Finds a query's words in a whole text, such as a note that was opened from a hit. It needs no search index.
import { escapeRegExp } from "../system/format.ts";
import { analyseWord, normaliseWord, splitWords } from "../text/terms.ts";
import { createTermFinder, findDensestStart, type Match, mergeMatches, type Range } from "./excerpt.ts";
import { phrasePattern, type Query } from "./query.ts";

/** Lists the terms in `text` that complete an unfinished word. That may be longer than its stem, as "runni" is. */
function listCompletions(text: string, prefix: string): string[] {
  return splitWords(text).flatMap((word) => {
    const { parts, whole } = analyseWord(word);
    if (normaliseWord(word).replaceAll("_", "").startsWith(prefix)) return whole ?? parts[0] ?? [];
    return parts.filter((part) => part.startsWith(prefix));
  });
}

function findExact(text: string, { literal, phrases }: Query): Match[] {
  const patterns = literal ? [escapeRegExp(literal)] : phrases.map((phrase) => phrasePattern(phrase).source);
  return patterns.flatMap((term) =>
    Array.from(
      text.matchAll(new RegExp(term, "gi")),
      ({ index, 0: found }): Match => ({
        range: [index, index + found.length],
        term,
      }),
    ),
  );
}

function findTerms(text: string, query: Query): Match[] {
  const terms = query.terms.flatMap(({ term, prefix }) => [term, ...(prefix ? listCompletions(text, prefix) : [])]);
  return terms.length > 0 ? createTermFinder(new Set(terms))(text) : [];
}

export const findMatchingRanges = (text: string, query: Query): Range[] =>
  mergeMatches([...findExact(text, query), ...findTerms(text, query)].sort((a, b) => a.range[0] - b.range[0]));

/** Returns the place that an excerpt would show: the first exact match, or else where the most terms are together. */
export const findBestMatch = (text: string, query: Query): number =>
  findExact(text, query)[0]?.range[0] ?? findDensestStart(findTerms(text, query));
