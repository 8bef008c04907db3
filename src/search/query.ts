import { CarryoverError } from "../system/errors.ts";
import { findDate, type Period } from "../text/dates.ts";
import { analyse, fold, isUnspaced, wordsOf } from "../text/terms.ts";

/** Of more, such as a pasted log, the two ends are kept: that is where the question is. */
const MAX_WORDS = 300;
const MAX_CHARS = 10_000;

export interface QueryTerm {
  term: string;
  weight: number;
  /** It also stands for the terms that start with this. */
  prefix?: string;
}

export interface Query {
  terms: QueryTerm[];
  /** Terms that follow each other. */
  pairs: [string, string][];
  period?: Period;
  /** It names a period and nothing else. */
  onlyPeriod: boolean;
  /** What to look for letter by letter, where there is no term: `&&`, "to be". */
  literal?: string;
}

function weightedWords(text: string): { word: string; weight: number }[] {
  const words = text.split(/\s+/).flatMap((chunk) => {
    const own = wordsOf(chunk);
    // A path names one thing, however many words it takes.
    const weight = /[\\/]/.test(chunk) ? 1 / Math.sqrt(own.length) : 1;
    return own.map((word) => ({ word, weight }));
  });
  return words.toSpliced(MAX_WORDS / 2, Math.max(0, words.length - MAX_WORDS));
}

/** Whatever is typed is text to look for: there is no syntax. With `prefix`, the last word may be unfinished. */
export function parseQuery(typed: string, { prefix = false, dates = true } = {}): Query {
  if (typeof typed !== "string") throw new CarryoverError("bad-input", "What to look for must be text.");
  const text = typed.length > MAX_CHARS ? `${typed.slice(0, MAX_CHARS / 2)} ${typed.slice(-MAX_CHARS / 2)}` : typed;
  const period = dates ? findDate(text) : undefined;
  const undated = period ? text.replace(period.text, " ") : text;
  // "Yesterday" is far likelier to mean the day than to be the word looked for.
  const aside = period?.relative ? wordsOf(period.text).map((word) => ({ word, weight: 0.1 })) : [];
  const words = [...aside, ...weightedWords(period?.relative ? undated : text)];
  const terms = new Map<string, QueryTerm>();
  const sequence: string[] = [];
  const add = (term: string, weight: number, start?: string): void => {
    terms.set(term, { term, weight: Math.max(weight, terms.get(term)?.weight ?? 0), prefix: start });
  };

  for (const [i, { word, weight }] of words.entries()) {
    const { parts, whole } = analyse(word);
    if (isUnspaced(word)) {
      // One character is found as the start of any pair.
      const pairs = parts.length > 1 ? parts.slice(0, -1) : parts;
      for (const term of pairs) add(term, weight, parts.length > 1 ? undefined : term);
      sequence.push(...pairs);
      continue;
    }
    for (const term of parts) add(term, weight / parts.length);
    if (whole) add(whole, weight);
    if (i >= aside.length) sequence.push(...parts);
    if (prefix && i === words.length - 1 && text.endsWith(word)) {
      const start = fold(word).replaceAll("_", "");
      if (start) add(whole ?? parts[0] ?? start, weight, start);
    }
  }
  return {
    terms: [...terms.values()],
    pairs: sequence.slice(1).map((second, i) => [sequence[i] as string, second]),
    period,
    onlyPeriod: period !== undefined && wordsOf(undated).every((word) => analyse(word).parts.length === 0),
    literal: terms.size === 0 ? text.trim() : undefined,
  };
}
