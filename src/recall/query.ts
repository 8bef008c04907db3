import { findDate, type Period } from "./dates.ts";
import { analyse, fold, isUnspaced, wordsOf } from "./terms.ts";

/** A pasted log is not worth more. */
const MAX_CHARS = 4000;
const MAX_TERMS = 64;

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

/** Whatever is typed is text to look for: there is no syntax. With `prefix`, the last word may be unfinished. */
export function parseQuery(typed: string, { prefix = false, dates = true } = {}): Query {
  const whole = typed.length > MAX_CHARS ? `${typed.slice(0, MAX_CHARS / 2)} ${typed.slice(-MAX_CHARS / 2)}` : typed;
  const period = dates ? findDate(whole) : undefined;
  const words = wordsOf(whole);
  const terms = new Map<string, QueryTerm>();
  const sequence: string[] = [];
  const aside = new Set(period?.relative ? wordsOf(period.text) : []);

  function add(term: QueryTerm): void {
    const known = terms.get(term.term);
    if (known || terms.size < MAX_TERMS)
      terms.set(term.term, { ...term, weight: Math.max(term.weight, known?.weight ?? 0) });
  }

  for (const [i, word] of words.entries()) {
    const { parts, whole: compound } = analyse(word);
    // "Yesterday" is far likelier to mean the day than to be the word looked for.
    const weight = aside.has(word) ? 0.1 : 1;
    if (isUnspaced(word)) {
      const pairs = parts.length > 1 ? parts.slice(0, -1) : parts;
      for (const term of pairs) add({ term, weight, ...(parts.length === 1 && { prefix: term }) });
      sequence.push(...pairs);
      continue;
    }
    for (const term of parts) add({ term, weight: weight / parts.length });
    if (compound) add({ term: compound, weight });
    if (weight === 1) sequence.push(...parts);
    if (prefix && i === words.length - 1 && whole.endsWith(word)) {
      const start = fold(word).replaceAll("_", "");
      add({ term: compound ?? parts[0] ?? start, weight, prefix: start });
    }
  }
  const pairs = sequence.slice(1, MAX_TERMS).map((second, i): [string, string] => [sequence[i] as string, second]);
  const onlyPeriod = !!period && wordsOf(whole.replace(period.text, "")).every((word) => !analyse(word).parts[0]);
  return {
    terms: [...terms.values()],
    pairs,
    period,
    onlyPeriod,
    literal: terms.size === 0 ? whole.trim() : undefined,
  };
}
