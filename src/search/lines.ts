// Searches the lines of a few texts that are not in the search index, such as instruction files.
import { cachedByText } from "../system/collections.ts";
import { listTerms, splitWords } from "../text/terms.ts";
import { Cache } from "./cache.ts";
import { candidatePattern } from "./excerpt.ts";
import type { QueryTerm } from "./query.ts";
import type { Doc, TextIndex } from "./text-index.ts";

const MAX_LINE_CHARS = 4000;

export interface Line {
  path: string;
  /** Where the line starts in its file's text. */
  at: number;
  text: string;
}

const termsOfWord = cachedByText(listTerms);

/** Lists every line with those of `terms` that it has, and their share of the weight. The largest share comes first. */
export function matchLines(texts: Map<string, string>, terms: QueryTerm[]) {
  const weigh = (some: QueryTerm[]): number => some.reduce((sum, { weight }) => sum + weight, 0);
  const total = weigh(terms) || 1;
  const candidate = new RegExp(
    candidatePattern(terms.flatMap(({ term, prefix }) => (prefix ? [term, prefix] : term))),
    "i",
  );
  const lines: (Line & { found: QueryTerm[]; share: number })[] = [];
  for (const [path, whole] of texts) {
    for (const { index: at, 0: line } of whole.matchAll(/[^\n]+/g)) {
      const text = line.slice(0, MAX_LINE_CHARS);
      const own = candidate.test(text)
        ? splitWords(text)
            .filter((word) => candidate.test(word))
            .flatMap(termsOfWord)
        : [];
      const found = terms.filter(
        ({ term, prefix }) => own.includes(term) || (prefix && own.some((one) => one.startsWith(prefix))),
      );
      lines.push({ path, at, text, found, share: weigh(found) / total });
    }
  }
  return lines.sort((a, b) => b.share - a.share);
}

/** Runs `work` on an index that stays in memory, so the texts need not be masked. A document's key is its position. */
export function withIndexOf<T>(texts: { text: string }[], work: (index: TextIndex, docs: Doc[]) => T): Promise<T> {
  const cache = new Cache<TextIndex>(undefined, "notes");
  const empty = { scope: "", version: "", length: 0, passages: 0, first: 0, last: 0 };
  const result = cache.use((index) => {
    const docs = index.write(() => texts.map(({ text }, i) => index.save({ ...empty, key: `${i}` }, {}, [{ text }])));
    return work(index, docs);
  });
  return result.finally(() => cache.close());
}
