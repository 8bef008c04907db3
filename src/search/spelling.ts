// Finds the word that was probably meant by one that occurs nowhere. Every suggestion is read from the documents that
// are being searched, so it is a real word and says nothing about any other document.
import { groupBy } from "../system/collections.ts";
import { COMMON_TERMS } from "../text/common-terms.ts";
import { analyseWord, normaliseWord, splitWords } from "../text/terms.ts";
import type { Correction } from "./corrections.ts";
import { getSearchableText } from "./passages.ts";
import { findPassagesWithTerms } from "./phrases.ts";
import { findIndexedTerms, readPostings } from "./postings.ts";
import { removePhrases } from "./query.ts";
import type { DocStats, SearchableIndex } from "./text-index.ts";

const MAX_CORRECTIONS = 3;
const MAX_PASSAGES_READ = 200;
/** Nearly every shorter word is one letter away from another, so in those only two swapped letters are corrected. */
const MIN_LENGTH_TO_EDIT = 6;
/** A stem this long is distinctive enough for a shorter form of it to stand in for the corrected word. */
const MIN_STEM_FOR_SHORTER_FORM = 6;
/** A word of plain letters that stands alone, so not a part of a path, an identifier, an option or a number. */
const PLAIN_WORD = /(?<=^|[\s(])\p{L}\p{Ll}{3,29}(?=[.,;:!?)]{0,3}(?:\s|$))/gu;
/** Terms have no accents, so these letters also stand for the accented ones. */
const ALPHABETS = ["abcdefghijklmnopqrstuvwxyz", "абвгдежзийклмнопрстуфхцчшщъыьэюяієї", "αβγδεζηθικλμνξοπρστυφχψω"];

/** The documents of one kind that a search covered. */
export interface Searched {
  inspect<T>(work: (index: SearchableIndex, docs: DocStats[]) => T): Promise<T>;
}

interface Suggestion {
  word: string;
  /** Whether the word is only a shorter form of the corrected one, such as "deploy" for "deploymnet". */
  isShorterForm: boolean;
  documents: number;
}

const termOf = (word: string): string => analyseWord(word).parts[0] ?? "";

/** Lists the plain words of a query whose terms are `absent`. Quoted words, common ones and hashes are left alone. */
function findMisspelt(text: string, absent: string[]): string[] {
  const words = [...new Set(removePhrases(text).match(PLAIN_WORD))];
  const isSuspect = (word: string): boolean =>
    absent.includes(termOf(word)) && !COMMON_TERMS.includes(termOf(word)) && !/^[a-f]+$/i.test(word);
  return words.filter(isSuspect).slice(0, MAX_CORRECTIONS);
}

/** Lists the words that are one slip away. People seldom get the first letter wrong, so that is only ever swapped. */
function listEdits(word: string): Set<string> {
  const edits = new Set<string>();
  const alphabet = ALPHABETS.find((letters) => letters.includes(word.charAt(0))) ?? "";
  for (let i = 0; i <= word.length; i++) {
    const [before, after] = [word.slice(0, i), word.slice(i)];
    edits.add(before + after.charAt(1) + after.charAt(0) + after.slice(2));
    if (i === 0) continue;
    if (word.length > MIN_LENGTH_TO_EDIT) edits.add(before + after.slice(1));
    for (const letter of alphabet) {
      if (word.length + 1 >= MIN_LENGTH_TO_EDIT) edits.add(before + letter + after);
      if (word.length >= MIN_LENGTH_TO_EDIT) edits.add(before + letter + after.slice(1));
    }
  }
  return edits;
}

/** Yields the words that have this term, as some passages spell them. */
function* readForms(index: SearchableIndex, docs: DocStats[], term: string): Iterable<string> {
  let read = 0;
  for (const { doc, starts } of findPassagesWithTerms(index, docs, [term])) {
    for (const start of starts) {
      const words = splitWords(getSearchableText(index.passageAt(doc, start)).toLowerCase());
      yield* words.filter(
        (word) => normaliseWord(word.charAt(0)) === term[0] && /^\p{Ll}+$/u.test(word) && termOf(word) === term,
      );
      if (++read === MAX_PASSAGES_READ) return;
    }
  }
}

/** Picks the form of a term that is one of `edits`, or else the longest form with which one of them begins. */
function pickForm(forms: Iterable<string>, edits: string[], term: string): string {
  let shorter = "";
  for (const form of forms) {
    if (edits.includes(normaliseWord(form))) return form;
    if (form.length > shorter.length && edits.some((edit) => edit.startsWith(form))) shorter = form;
  }
  return term.length >= MIN_STEM_FOR_SHORTER_FORM ? shorter : "";
}

function suggestWords(index: SearchableIndex, docs: DocStats[], typed: string): Suggestion[] {
  const editsByTerm = groupBy([...listEdits(normaliseWord(typed))], termOf);
  const wanted = new Set(docs.map(({ id }) => id));
  return findIndexedTerms(index.db, [...editsByTerm.keys()]).flatMap((term) => {
    const edits = editsByTerm.get(term) as string[];
    const word = pickForm(readForms(index, docs, term), edits, term);
    if (!word) return [];
    return {
      word,
      isShorterForm: !edits.includes(normaliseWord(word)),
      documents: readPostings(index.db, [term], wanted).size,
    };
  });
}

/** Returns the corrections and a function that applies them to a text, or undefined if there is nothing to correct. */
export async function correctQuery(text: string, absent: string[], searched: Partial<Searched>[]) {
  const corrections: Correction[] = [];
  for (const typed of findMisspelt(text, absent)) {
    const found = await Promise.all(
      searched.map((each) => each.inspect?.((index, docs) => suggestWords(index, docs, typed)) ?? []),
    );
    const [best] = found
      .flat()
      .sort((a, b) => Number(a.isShorterForm) - Number(b.isShorterForm) || b.documents - a.documents);
    if (best) corrections.push({ typed, used: best.word });
  }
  const apply = (part: string): string =>
    part.replace(PLAIN_WORD, (word) => corrections.find(({ typed }) => typed === word)?.used ?? word);
  return corrections.length > 0 ? { corrections, apply } : undefined;
}
