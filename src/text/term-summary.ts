// Reduces a text to terms, so that two texts can be compared regardless of word order, word endings and filler words.
import { cachedByText } from "../system/collections.ts";
import { codeSpans } from "./code-spans.ts";
import { differInDirection } from "./direction.ts";
import { type Claim, disputedTerms, negationSplitter } from "./negation.ts";
import { analyseWord, normaliseWord, splitWords } from "./terms.ts";

/** A text's terms, in order of first use. Only the first term after each negation counts as negated. */
export interface TermSummary extends Claim {
  /** Numbers, names and code. Unlike other terms, these cannot be paraphrased. */
  exact: Set<string>;
  text: string;
}

/** Words that phrase an instruction but say nothing about its subject. */
const FILLER = new Set(
  splitWords(`always never avoid instead rather mustn use uses used using user users prefer prefers preferred want wants
  make sure ensure remember important repo repository project need needs`),
);
/** Search ignores these two words, but they change the meaning of an instruction. */
const ORDER_WORDS = new Set(["before", "after"]);
const [DIGIT, DIGIT_OR_CAPITAL] = [/\d/, /[\dA-Z]/];
const splitAtNegations = negationSplitter();

const termsOfWord = cachedByText((word) => {
  const plain = normaliseWord(word);
  return FILLER.has(plain) ? [] : ORDER_WORDS.has(plain) ? [plain] : analyseWord(word).parts;
});

/** The terms of `summarizeTerms`, without the rest. Most comparisons end before they need more. */
export function collectTerms(text: string): Set<string> {
  const terms = new Set<string>();
  for (const word of splitWords(text)) for (const term of termsOfWord(word)) terms.add(term);
  return terms;
}

export function summarizeTerms(text: string): TermSummary {
  const summary: TermSummary = { terms: new Set(), negated: new Set(), exact: new Set(), text };
  const code = new Set(text.includes("`") ? splitWords(codeSpans(text).join(" ")) : []);
  let [isFirstWord, negatesNext] = [true, false];
  for (const phrase of splitAtNegations(text)) {
    // A negation with no term in its own clause applies to the next one, as in "never, ever push".
    negatesNext ||= phrase.negated;
    for (const word of splitWords(phrase.text)) {
      for (const term of termsOfWord(word)) {
        summary.terms.add(term);
        if (negatesNext) summary.negated.add(term);
        if (code.has(word) || (isFirstWord ? DIGIT : DIGIT_OR_CAPITAL).test(word)) summary.exact.add(term);
        negatesNext = false;
      }
      isFirstWord = false;
    }
  }
  return summary;
}

export const difference = (a: Set<string>, b: Set<string>): string[] => [...a].filter((term) => !b.has(term));

/** Whether one text may forbid what the other asks for. It errs towards yes, because it guards merges and drops. */
export function mayConflict(a: TermSummary, b: TermSummary): boolean {
  const forbids = (one: TermSummary, other: TermSummary): boolean => disputedTerms(one, other).length > 0;
  if (a.negated.size === 0 || b.negated.size === 0) return forbids(a, b) || forbids(b, a);
  // "No Friday deploys" and "Never deploy on Friday" negate different terms, but they agree.
  const startsNegated = ({ terms: [first = ""], negated }: TermSummary): boolean => negated.has(first);
  return forbids(a, b) && forbids(b, a) && !(startsNegated(a) && startsNegated(b));
}

/** Whether the texts say the same kind of thing about different subjects, such as the ports of two services. */
function differInSubject(a: TermSummary, b: TermSummary): boolean {
  const [onlyA, onlyB] = [difference(a.terms, b.terms), difference(b.terms, a.terms)];
  if (onlyA.length === 0 || onlyB.length === 0) return false;
  if (onlyA.some((term) => a.exact.has(term)) && onlyB.some((term) => b.exact.has(term))) return true;
  const other = [...b.terms];
  const isSameOrReplaced = (term: string, i: number): boolean =>
    term === other[i] || !(b.terms.has(term) || a.terms.has(other[i] ?? ""));
  return a.terms.size === b.terms.size && [...a.terms].every(isSameOrReplaced);
}

/** Whether two terms have changed places around others, as in "the API calls the worker" and "the worker calls the API". */
function swapRoles(a: TermSummary, b: TermSummary): boolean {
  const [x, y] = [[...a.terms].filter((term) => b.terms.has(term)), [...b.terms].filter((term) => a.terms.has(term))];
  const [first = 0, second = 0, ...others] = x.flatMap((term, i) => (term === y[i] ? [] : i));
  return others.length === 0 && second - first > 1;
}

/** Whether the same words are in an order that changes their meaning. */
export const differInOrder = (a: TermSummary, b: TermSummary): boolean =>
  swapRoles(a, b) || differInDirection(a.text, b.text);

/** Whether two similar texts can be saying the same thing. */
export const areCompatible = (a: TermSummary, b: TermSummary): boolean =>
  !mayConflict(a, b) && !differInSubject(a, b) && !differInOrder(a, b);
