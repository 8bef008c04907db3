import { CarryoverError } from "../system/errors.ts";
import { escapeRegExp } from "../system/format.ts";
import { findDatePhrase, type Period } from "../text/dates.ts";
import { analyseWord, isUnspacedScript, normaliseWord, splitWords } from "../text/terms.ts";

/** A longer query, such as a pasted log, is cut down to its two ends, because that is where the question is. */
const MAX_WORDS = 300;
const MAX_CHARS = 10_000;
const MAX_PHRASES = 8;
const MAX_PHRASE_CHARS = 500;
/** A quote that follows a letter or a digit, as in `5" disk`, opens no phrase. */
const PHRASE = /(?<!\w)["“„]([^"“”„]{1,500})["”“]/g;

export interface QueryTerm {
  term: string;
  weight: number;
  /** If set, every indexed term that starts with this also matches. */
  prefix?: string;
}

export interface Query {
  terms: QueryTerm[];
  /** Every pair of adjacent terms in the query. */
  pairs: [string, string][];
  /** The quoted parts of the query. Their words are among the terms too. */
  phrases: string[];
  period?: Period;
  /** Whether the query names a period and nothing else. */
  onlyPeriod: boolean;
  /** The exact text to look for if the query has no terms, as with `&&` or "to be". */
  literal?: string;
}

function splitIntoWeightedWords(text: string): { word: string; weight: number }[] {
  const words = text.split(/\s+/).flatMap((chunk) => {
    const chunkWords = splitWords(chunk);
    // The words of a path weigh less, because together they name only one thing.
    const weight = /[\\/]/.test(chunk) ? 1 / Math.sqrt(chunkWords.length) : 1;
    return chunkWords.map((word) => ({ word, weight }));
  });
  return words.toSpliced(MAX_WORDS / 2, Math.max(0, words.length - MAX_WORDS));
}

/** A phrase does not match in the middle of a word: "port" is not in "export". */
export function phrasePattern(phrase: string): RegExp {
  const body = phrase.split(/\s+/).map(escapeRegExp).join("\\s+").replace(/['’]/g, "['’]");
  return new RegExp(`${/^\w/.test(phrase) ? "\\b" : ""}${body}${/\w$/.test(phrase) ? "\\b" : ""}`, "i");
}

export const removePhrases = (text: string): string => text.replace(PHRASE, " ");

/** All of a query is text to look for, and quotes are its only syntax. With `prefix`, the last word may be unfinished. */
export function parseQuery(input: string, { prefix = false, dates = true, phrases = [] as string[] } = {}): Query {
  if (typeof input !== "string") throw new CarryoverError("bad-input", "The query must be a string.");
  const text = input.length > MAX_CHARS ? `${input.slice(0, MAX_CHARS / 2)} ${input.slice(-MAX_CHARS / 2)}` : input;
  const quoted = Array.from(text.matchAll(PHRASE), ([, phrase = ""]) => phrase.trim()).filter(Boolean);
  const unquoted = removePhrases(text);
  const period = dates ? findDatePhrase(unquoted) : undefined;
  const undated = period ? text.replace(period.text, " ") : text;
  // "Yesterday" is much more likely to mean the day than to be a word to look for.
  const dateWords = period?.relative ? splitWords(period.text).map((word) => ({ word, weight: 0.1 })) : [];
  const words = [...dateWords, ...splitIntoWeightedWords(period?.relative ? undated : text)];
  const terms = new Map<string, QueryTerm>();
  const sequence: string[] = [];
  const add = (term: string, weight: number, start?: string): void => {
    terms.set(term, { term, weight: Math.max(weight, terms.get(term)?.weight ?? 0), prefix: start });
  };

  for (const [i, { word, weight }] of words.entries()) {
    const { parts, whole } = analyseWord(word);
    if (isUnspacedScript(word)) {
      // These scripts are indexed as pairs of characters, so a single character is looked up as a prefix.
      const pairs = parts.length > 1 ? parts.slice(0, -1) : parts;
      for (const term of pairs) add(term, weight, parts.length > 1 ? undefined : term);
      sequence.push(...pairs);
      continue;
    }
    for (const term of parts) add(term, weight / parts.length);
    if (whole) add(whole, weight);
    if (i >= dateWords.length) sequence.push(...parts);
    if (prefix && i === words.length - 1 && text.endsWith(word)) {
      const start = normaliseWord(word).replaceAll("_", "");
      if (start) add(whole ?? parts[0] ?? start, weight, start);
    }
  }
  return {
    terms: [...terms.values()],
    pairs: sequence.slice(1).map((second, i) => [sequence[i] as string, second]),
    // The shell may have removed quotes that only kept a period, such as "last week", together.
    phrases: [...new Set([...quoted, ...(period ? [] : phrases.map((phrase) => phrase.trim()))])]
      .filter((phrase) => phrase && phrase.length <= MAX_PHRASE_CHARS)
      .slice(0, MAX_PHRASES),
    period,
    onlyPeriod:
      period !== undefined &&
      quoted.length === 0 &&
      splitWords(undated).every((word) => analyseWord(word).parts.length === 0),
    literal: terms.size === 0 && quoted.length <= 1 ? (quoted[0] ?? text.trim()) : undefined,
  };
}
