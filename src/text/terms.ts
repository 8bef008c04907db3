// Splits text into words, and words into terms: the lower-case stems that are indexed and searched. The cache stores
// terms, so after a change here, raise `SCHEMA_VERSION` in search/cache.ts.
import { stem } from "porter2";
import { BASE_FORMS } from "./irregular-forms.ts";
import { STOP_WORDS } from "./stop-words.ts";

// Scripts are listed by their code point ranges, because a `\p{…}` class takes milliseconds to compile.
/** Thai, Lao, Burmese, Khmer, kana, Chinese and Korean, in which spaces do not separate every word. */
const UNSPACED =
  "\\u0e00-\\u11ff\\u1780-\\u17ff\\u3005\\u3041-\\u30fa\\u30fc-\\u9fff\\uac00-\\ud7ff\\uf900-\\ufaff\\uff66-\\uff9f";
const LETTERS =
  "\\w\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u060b\\u0620-\\u0963\\u0966-\\u0dff\\u1200-\\u177f\\u1800-\\u1fff\\u2c00-\\u2dff" +
  "\\ua640-\\ua7ff\\ufb00-\\ufdcf\\ufe70-\\ufefc\\uff10-\\uff19\\uff21-\\uff3a\\uff41-\\uff5a";
const SYMBOL = "[\\u2600-\\u27bf]|[\\ud800-\\udbff][\\udc00-\\udfff]";
const WORD = new RegExp(`\\d{1,9}(?:\\.\\d{1,9}){1,5}|[${LETTERS}]+|[${UNSPACED}]{1,64}|${SYMBOL}`, "g");
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`);
const COMPOUND_BOUNDARY = /[_.]+|(?<=[a-z\d])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const ACCENTS = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g;
const PLAIN_LETTERS: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
/** Anything longer is data, not a word. */
const MAX_WORD_LENGTH = 80;

export interface AnalysedWord {
  /** The word's terms in order: `parseHttpDate` has three, and a stop word has none. */
  parts: string[];
  /** A compound as one term, so that `github` finds `GitHub`. */
  whole?: string;
}

export const splitWords = (text: string): string[] => text.match(WORD) ?? [];
export const findWords = (text: string): Iterable<RegExpExecArray> => text.matchAll(WORD);
export const isUnspacedScript = (word: string): boolean => IS_UNSPACED.test(word);

/** Converts a word to lower case and removes its accents. */
export function normaliseWord(word: string): string {
  if (/^[ -~]*$/.test(word)) return word.toLowerCase();
  const bare = word.normalize("NFKD").toLowerCase().replace(ACCENTS, "");
  return bare.replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

/** In a script without spaces, each character starts a two-character term. The last character is a term by itself. */
function characterPairs(run: string): string[] {
  const text = run.normalize("NFKC");
  return Array.from(text, (_, i) => text.slice(i, i + 2));
}

export function analyseWord(word: string): AnalysedWord {
  if (isUnspacedScript(word)) return { parts: characterPairs(word) };
  if (word.length > MAX_WORD_LENGTH) return { parts: [] };
  const pieces = word.split(COMPOUND_BOUNDARY).map(normaliseWord).filter(Boolean);
  const parts = pieces.filter((piece) => !STOP_WORDS.has(piece)).map((piece) => stem(BASE_FORMS.get(piece) ?? piece));
  return pieces.length > 1 ? { parts, whole: stem(normaliseWord(word).replaceAll("_", "")) } : { parts };
}

/** Every term under which a word is indexed. */
export function listTerms(word: string): string[] {
  const { parts, whole } = analyseWord(word);
  return whole ? [whole, ...parts] : parts;
}
