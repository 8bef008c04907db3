// What a text says, as terms that can be compared whatever their order, endings and small words.
import { analyse, fold, wordsOf } from "../../text/terms.ts";
import { codeSpans } from "../lines.ts";
import { type Subject, shared } from "../subject.ts";

export interface Gist {
  /** In order of first use. */
  terms: Set<string>;
  /** The first term after each negation. */
  denied: Set<string>;
  /** Numbers, names and code, which no other wording can stand for. */
  exact: Set<string>;
}

const NEGATION = /^(?:no|not|never|nor|don|dont|doesn|shouldn|mustn|cannot|avoid|without|instead|rather|over)$/;
const FILLER = new Set(
  "always use uses used using user users prefer prefers preferred want wants make sure ensure remember important repo repository project need needs".split(
    " ",
  ),
);
const ORDER = new Set(["before", "after"]);

const termCache = shared((_: Subject) => new Map<string, string[] | null>());

/** Null for a negation. */
function termsOf(subject: Subject, word: string): string[] | null {
  const cache = termCache(subject);
  let terms = cache.get(word);
  if (terms === undefined) {
    const plain = fold(word);
    if (NEGATION.test(plain)) terms = null;
    else terms = FILLER.has(plain) ? [] : ORDER.has(plain) ? [plain] : analyse(word).parts;
    cache.set(word, terms);
  }
  return terms;
}

export function gistOf(subject: Subject, text: string): Gist {
  const gist: Gist = { terms: new Set(), denied: new Set(), exact: new Set() };
  const code = new Set(text.includes("`") ? wordsOf(codeSpans(text).join(" ")) : []);
  let denying = false;
  for (const [i, word] of wordsOf(text).entries()) {
    const terms = termsOf(subject, word);
    if (!terms) denying = true;
    for (const term of terms ?? []) {
      gist.terms.add(term);
      if (denying) gist.denied.add(term);
      if (code.has(word) || (i > 0 ? /[\dA-Z]/ : /\d/).test(word)) gist.exact.add(term);
      denying = false;
    }
  }
  return gist;
}

export const without = (a: Set<string>, b: Set<string>): string[] => [...a].filter((term) => !b.has(term));

/** One forbids what the other asks for. */
export function areOpposed(a: Gist, b: Gist): boolean {
  const forbids = (one: Gist, other: Gist): boolean =>
    without(one.denied, other.denied).some((term) => other.terms.has(term));
  if (a.denied.size === 0 || b.denied.size === 0) return forbids(a, b) || forbids(b, a);
  // "No Friday deploys" and "Never deploy on Friday" deny different terms, and agree.
  const isAllBan = ({ terms: [first = ""], denied }: Gist): boolean => denied.has(first);
  return forbids(a, b) && forbids(b, a) && !(isAllBan(a) && isAllBan(b));
}

/** Two facts on one pattern, such as the ports of two services: other numbers or names, or a word swapped in place. */
function areParallel(a: Gist, b: Gist): boolean {
  const [onlyA, onlyB] = [without(a.terms, b.terms), without(b.terms, a.terms)];
  if (onlyA.length === 0 || onlyB.length === 0) return false;
  if (onlyA.some((term) => a.exact.has(term)) && onlyB.some((term) => b.exact.has(term))) return true;
  const other = [...b.terms];
  const isSwap = (term: string, i: number): boolean =>
    term === other[i] || !(b.terms.has(term) || a.terms.has(other[i] ?? ""));
  return a.terms.size === b.terms.size && [...a.terms].every(isSwap);
}

export const agree = (a: Gist, b: Gist): boolean => !areOpposed(a, b) && !areParallel(a, b);

/** The share of their terms that two texts have in common, from 0 to 1. */
export function likeness({ terms: a }: Gist, { terms: b }: Gist): number {
  let common = 0;
  for (const term of a) if (b.has(term)) common++;
  return (2 * common) / (a.size + b.size || 1);
}
