// The value that a word for a secret introduces. No syntax is parsed: the next few words are tried in turn, and the less
// that stands between the word and a value, the less random the value has to look.
import { randomness } from "./randomness.ts";
import { MASK, matchAt, type Span } from "./span.ts";
import {
  isHex,
  isIdentifier,
  isKeyLike,
  isOpaque,
  isPasswordLike,
  isScrambled,
  isUuid,
  JUDGED_LENGTH,
  randomnessBesideHashes,
} from "./values.ts";
import type { SecretWord } from "./words.ts";

const MAX_WORDS_BETWEEN = 6;
/** Spaces, quotes, operators, tags, and words in other scripts. */
const GAP =
  /(?::-|\\?["'`]|\\[nrt]|[\s=:,|>\])]|\*\*|-{1,2}>|[-+?]=?(?=\s)|\?\?|<-|[([{](?=\\?["'\s])|<\/?[a-z]{1,12}>|[^\0-\x7f]){0,160}/y;
const OPENING_QUOTE = /(?:^[bfru]?|[^\w"'`\\])(\\?["'`]){1,3}(?=[^\s"'`]{0,4}$)/;
const WORD = /[^\w\s]?[\w-]{0,60}/y;
const BARE = /(?:[!#-&(-[\]-_a-~\u00c0-\u052f]|\\(?![nrt"'])){1,200}/y;
const BARE_REST = /[^\s"'`\\]*/y;
/** Where an unquoted value ends and a tag or the sentence goes on. */
const TAIL = /<\/[a-z]{1,30}>|(?:[.,;:)\]}|]|\*\*){1,4}$/i;
const NEXT_PARAMETER = /[;&,][A-Za-z][\w-]{0,30}=/;
const COPULA = "is|was|to|be|as|ist|lautet|est|es|era|jest|je|er|ar|on|adalah|é|è|là|это";
const ENDS_IN_OPERATOR = new RegExp(
  String.raw`(?:[=:|>,：＝—–→是为為はが는은]|<-|[ :]-| (?:${COPULA}))[\s*"'\x60\\([]{0,80}$`,
);
const IS_COPULA = new RegExp(`^(?:${COPULA}|now|str|string|value|[bfru])$`, "i");
/** Beside one of these, a hash or a UUID is what it seems to be. */
export const NAMES_AN_ID =
  /(?<![a-z])(?:commit|sha|hash|digest|checksum|md5|rev|merge|fix|branch|checkpoint|trace|etag|fingerprint|public|version|nonce|cursor|uuid|guid|ids?\b|коммит)|[a-z]Id\b/i;
/** Before a value of a commit's or a UUID's shape, these weaker signs are enough. */
const LEADS_TO_AN_ID = /(?:\b(?:to|as|in|at|session|request|run|job|user|tenant|head|base)|[,—–-])\W{1,6}$/i;
/** These end with the word for a secret: "md5 of credentials.json", and "before the API key" as in "… rotation: COMMIT". */
const HASH_OF_NAME = /(?:md5|sha-?\d{1,3}|sum|digest|hash) of (?:the )?[\w./-]{1,60}$/i;
const NAME_OF_AN_EVENT = /\b(?:before|after|since) the (?:\w{1,20} )?\w{1,40}$/i;
const NOT_A_PASSPHRASE =
  /pass|secret|\b(?:the|an?|is|to|of|be|not|no|your|must|enter|required|optional|string|function|object|text|hidden|none|null|true|false|invalid|wrong|empty)\b/i;

interface Value {
  start: number;
  text: string;
  isQuoted: boolean;
}

function valueAt(text: string, word: SecretWord, gapStart: number, gap: string): Value {
  const quote = OPENING_QUOTE.exec(gap);
  if (quote?.[1]) {
    const start = gapStart + quote.index + quote[0].length;
    const rest = text.slice(start, start + JUDGED_LENGTH).split("\n", 1)[0] ?? "";
    const length = rest.replaceAll(`\\${quote[1]}`, "__").indexOf(quote[1]);
    if (length > 0) return { start, text: rest.slice(0, length), isQuoted: true };
  }
  const start = gapStart + gap.length;
  const run = matchAt(BARE, text, start)?.[0] ?? "";
  // Only in a query or a connection string does `&` or `;` end a value. Elsewhere it may be part of it.
  const isParameter = /[?&;,][\w-]{0,30}$/.test(text.slice(Math.max(0, word.start - 31), word.start));
  const bare = isParameter ? run.slice(0, NEXT_PARAMETER.exec(run)?.index) : run;
  return { start, text: bare.slice(0, TAIL.exec(bare)?.index), isQuoted: false };
}

/** A password as people choose them, which only counts right after its name. */
function isChosenPassword({ text: value, isQuoted }: Value, name: string, link: string): boolean {
  if (value.includes(" ") ? /[a-z]\d|\d[a-z]/i.test(value) && isPasswordLike(value) : isPasswordLike(value))
    return true;
  const isVariable = link === "=" && /^[A-Z]+[_\d]*$/.test(name);
  if (value.length < 6 || !isOpaque(value) || !(isVariable || /[=:]/.test(link))) return false;
  if (/^\d+$/.test(value)) return true;
  return (isVariable || (isQuoted && !link.includes("`") && /^[a-z -]+$/.test(value))) && !NOT_A_PASSPHRASE.test(value);
}

/** How a value is tied to its word. */
interface Link {
  /** What stands between them. */
  text: string;
  /** An operator or a verb such as "is" leads to the value. */
  isAssigned: boolean;
  /** Nothing but that, or quotes and spaces, stands between them. */
  isAdjacent: boolean;
}

/** Hexadecimal text and UUIDs are mostly ids, so their looks say nothing and only the wording counts. */
function isSecretHex(value: string, word: SecretWord, link: Link, before: string): boolean {
  if (word.kind === "cookie" && /sess\w{0,8}=$/i.test(link.text)) return value.length >= 16;
  if (NAMES_AN_ID.test(link.text) || HASH_OF_NAME.test(before)) return false;
  if (link.isAdjacent && !word.isVague) return value.length >= (link.isAssigned ? 12 : 16);
  if (value.length < 16 || !(link.isAssigned || link.isAdjacent)) return false;
  if (value.length !== 40 && !isUuid(value)) return true;
  const isEvent = NAME_OF_AN_EVENT.test(before) && /^ [a-z]{1,20}: $/.test(link.text);
  if (NAMES_AN_ID.test(before) || isEvent || LEADS_TO_AN_ID.test(link.text)) return false;
  return !word.isVague || (link.isAdjacent && !/key$/i.test(before));
}

/** A value right after a name that can only mean a secret. It need not look very random. */
function isSecretOfName(value: string, link: Link): boolean {
  if (/^\d{16,}$/.test(value)) return true;
  const bits = randomness(value);
  const hasManyCapitals = bits > -8 && /[a-z]/.test(value) && value.replace(/[^A-Z]/g, "").length > value.length / 3;
  const isMixed = value.length >= 16 && (hasManyCapitals || /[a-z]\d.{0,9}[a-z]\d.{0,9}[a-z]\d/i.test(value));
  const isRandom = value.length >= (/[=:]/.test(link.text) ? 8 : 12) && /[a-z]/i.test(value) && bits > 2;
  return (isMixed || isRandom) && !value.startsWith("pk_") && isOpaque(value);
}

/** A value a few words on, or after a vague word. */
function isSecretInSentence(value: string, word: SecretWord, link: Link): boolean {
  if (isIdentifier(value) || NAMES_AN_ID.test(link.text)) return false;
  const isRandom = randomnessBesideHashes(value) > 4;
  if (!word.isPassword || word.isVague) return isRandom && isKeyLike(value);
  if (isRandom && value.length >= 8) return isOpaque(value);
  return link.isAssigned && /[a-z]\d{2}|\d[!@#$%]/i.test(value) && !/[_./=:(-]/.test(value) && isPasswordLike(value);
}

function isSecret(text: string, word: SecretWord, value: Value, wordsBetween: number): boolean {
  if (value.text.length < 6) return false;
  const between = text.slice(word.end, value.start);
  const isAssigned = ENDS_IN_OPERATOR.test(between.slice(-90));
  if (wordsBetween > 0 && !isAssigned && !value.isQuoted) return false;
  // Words in other scripts are not counted. They may qualify the name, but then an operator has to follow.
  const isAdjacent = wordsBetween === 0 && (isAssigned || !/[^\0-\x7f]{4}/.test(between));
  const link = { text: between, isAssigned, isAdjacent };
  const name = text.slice(word.start, word.end);
  const isDirect = isAdjacent && (isAssigned || value.isQuoted || /[-_]/.test(text.charAt(word.start - 1)));
  const isPasswordField = word.isPassword && isDirect && /^[^_.-]*(?:[_.-][A-Z\d_]*)?$/.test(name);
  if (isPasswordField && !/^[^=:]*,/.test(between) && isChosenPassword(value, name, between)) return true;
  if (!word.isVague && isScrambled(value.text)) return true;
  if (value.text.includes(" ")) return false;
  if (isHex(value.text) || isUuid(value.text))
    return isSecretHex(value.text, word, link, text.slice(Math.max(0, word.start - 40), word.end));
  // In an unquoted `name=value` or `name,value`, the value is judged at the next step.
  if (/^[A-Za-z][a-z_]{2,20}[=,][^=]/.test(value.text) && !value.isQuoted && !isDirect) return false;
  return isDirect && !word.isVague ? isSecretOfName(value.text, link) : isSecretInSentence(value.text, word, link);
}

function findValue(text: string, word: SecretWord, limit: number): Span | undefined {
  let [at, wordsBetween] = [word.end, 0];
  for (let step = 0; step <= MAX_WORDS_BETWEEN && at < limit; step++) {
    const gap = matchAt(GAP, text, at)?.[0] ?? "";
    const next = matchAt(WORD, text, at + gap.length)?.[0] ?? "";
    // A value is on the next line only after an operator, below a CSV header, or in a field that is called "value".
    if (gap.includes("\n") && !/^[^\n]*[=:：|>(]/.test(gap) && text[word.start - 1] !== "," && !/^value$/i.test(next))
      return;
    if (!next || text.startsWith(MASK, at + gap.length) || text.startsWith(". ", at + gap.length)) return;
    const value = valueAt(text, word, at, gap);
    const isNewField =
      gap.includes("\n") &&
      /^[\w.-]+(?:=[^=]|$)/.test(value.text) &&
      /^[\w.-]+ ?[=:][^=\n]/.test(text.slice(value.start, value.start + 40));
    if (isNewField && !/^value$/i.test(next)) return;
    if (gap && isSecret(text, word, value, wordsBetween)) {
      let end = value.start + value.text.length;
      if (value.text.length === JUDGED_LENGTH) end += matchAt(BARE_REST, text, end)?.[0].length ?? 0;
      return { kind: word.kind, range: [value.start, end] };
    }
    const isScheme = step === 0 && word.kind === "authorization header" && gap.includes(":") && !/^bearer$/i.test(next);
    if (!isScheme && !IS_COPULA.test(next)) wordsBetween++;
    at += gap.length + next.length;
  }
}

export function findAssigned(text: string, words: SecretWord[]): Span[] {
  const spans: Span[] = [];
  for (const [i, word] of words.entries()) {
    // Past two more such words, a value is theirs.
    const limit = words[i + 2]?.start ?? text.length;
    const span = word.start >= (spans.at(-1)?.range[1] ?? 0) && findValue(text, word, Math.max(limit, word.end + 1));
    if (span) spans.push(span);
  }
  return spans;
}
