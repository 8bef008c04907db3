// Finds the value that follows a keyword such as "password". No syntax is parsed. The next few words are tried in turn,
// and the closer a value is to the keyword, the less random it has to look.
import type { Keyword } from "./keywords.ts";
import { randomness } from "./randomness.ts";
import { MASK, matchAt, type Span } from "./span.ts";
import {
  isGeneratedPassword,
  isHex,
  isKeyLike,
  isOpaque,
  isPasswordLike,
  isPublicId,
  isUuid,
  MAX_CHECKED_LENGTH,
  randomnessWithoutHashes,
} from "./value-shapes.ts";

const MAX_WORDS_BETWEEN = 6;
/** The text between two words: spaces, quotes, operators, tags, and words in other scripts. */
const GAP =
  /(?::-|\\?["'`]|\\[nrt]|[\s=:,|>\])]|\*\*|-{1,2}>|[-+?]=?(?=\s)|\?\?|<-|[([{](?=\\?["'\s])|<\/?[a-z]{1,12}>|[^\0-\x7f]){0,160}/y;
const OPENING_QUOTE = /(?:^[bfru]?|[^\w"'`\\])(\\?["'`]){1,3}(?=[^\s"'`]{0,4}$)/;
const WORD = /[^\w\s]?[\w-]{0,60}/y;
const UNQUOTED_VALUE = /(?:[!#-&(-[\]-_a-~\u00c0-\u052f]|\\(?![nrt"'])){1,200}/y;
const UNQUOTED_REST = /[^\s"'`\\]*/y;
/** Where an unquoted value ends and a tag or the sentence continues. */
const UNQUOTED_END = /<\/[a-z]{1,30}>|(?:[.,;:)\]}|]|\*\*){1,4}$/i;
const NEXT_PARAMETER = /[;&,][A-Za-z][\w-]{0,30}=/;
const LINKING_VERBS = "is|was|to|be|as|ist|lautet|est|es|era|jest|je|er|ar|on|adalah|é|è|là|это";
const ENDS_IN_OPERATOR = new RegExp(
  String.raw`(?:[=:|>,：＝—–→是为為はが는은]|<-|[ :]-| (?:${LINKING_VERBS}))[\s*"'\x60\\([]{0,80}$`,
);
const IS_LINKING_WORD = new RegExp(`^(?:${LINKING_VERBS}|now|str|string|value|[bfru])$`, "i");
/** Next to one of these words, a hash or a UUID is taken for an id and not for a secret. */
export const ID_KEYWORD =
  /(?<![a-z])(?:commit|sha|hash|digest|checksum|md5|rev|merge|fix|branch|checkpoint|trace|etag|fingerprint|public|version|nonce|cursor|uuid|guid|ids?\b|коммит)|[a-z]Id\b/i;
/** If a value looks like a commit hash or a UUID, one of these words before it is enough to mark it as an id. */
const WEAK_ID_HINT = /(?:\b(?:to|as|in|at|session|request|run|job|user|tenant|head|base)|[,—–-])\W{1,6}$/i;
/** Phrases that end with a keyword but introduce an id: "md5 of credentials.json", "before the key rotation: …". */
const HASH_OF_NAME = /(?:md5|sha-?\d{1,3}|sum|digest|hash) of (?:the )?[\w./-]{1,60}$/i;
const NAME_OF_AN_EVENT = /\b(?:before|after|since) the (?:\w{1,20} )?\w{1,40}$/i;
const NOT_A_PASSPHRASE =
  /pass|secret|\b(?:the|an?|is|to|of|be|not|no|your|must|enter|required|optional|string|function|object|text|hidden|none|null|true|false|invalid|wrong|empty)\b/i;

interface Value {
  start: number;
  text: string;
  isQuoted: boolean;
}

function readValue(text: string, word: Keyword, gapStart: number, gap: string): Value {
  const quote = OPENING_QUOTE.exec(gap);
  if (quote?.[1]) {
    const start = gapStart + quote.index + quote[0].length;
    const rest = text.slice(start, start + MAX_CHECKED_LENGTH).split("\n", 1)[0] ?? "";
    const length = rest.replaceAll(`\\${quote[1]}`, "__").indexOf(quote[1]);
    if (length > 0) return { start, text: rest.slice(0, length), isQuoted: true };
  }
  const start = gapStart + gap.length;
  const run = matchAt(UNQUOTED_VALUE, text, start)?.[0] ?? "";
  // Only in a query or a connection string does `&` or `;` end a value. Elsewhere it may be part of it.
  const isParameter = /[?&;,][\w-]{0,30}$/.test(text.slice(Math.max(0, word.start - 31), word.start));
  const bare = isParameter ? run.slice(0, NEXT_PARAMETER.exec(run)?.index) : run;
  return { start, text: bare.slice(0, UNQUOTED_END.exec(bare)?.index), isQuoted: false };
}

/** Recognises a password that a person chose. Such a value counts only directly after the keyword. */
function isChosenPassword({ text: value, isQuoted }: Value, name: string, between: string): boolean {
  if (value.includes(" ") ? /[a-z]\d|\d[a-z]/i.test(value) && isPasswordLike(value) : isPasswordLike(value))
    return true;
  const isVariable = between === "=" && /^[A-Z]+[_\d]*$/.test(name);
  if (value.length < 6 || !isOpaque(value) || !(isVariable || /[=:]/.test(between))) return false;
  if (/^\d+$/.test(value)) return true;
  return (
    (isVariable || (isQuoted && !between.includes("`") && /^[a-z -]+$/.test(value))) && !NOT_A_PASSPHRASE.test(value)
  );
}

/** How a value is connected to its keyword. */
interface Connection {
  /** The text between them. */
  text: string;
  /** An operator or a verb such as "is" leads to the value. */
  isAssigned: boolean;
  /** Only such an operator or verb, quotes and spaces are between them. */
  isAdjacent: boolean;
}

/** Hexadecimal text and UUIDs are mostly ids, so only the surrounding words can show that one is a secret. */
function isSecretHex(value: string, word: Keyword, connection: Connection, before: string): boolean {
  if (word.kind === "cookie" && /sess\w{0,8}=$/i.test(connection.text)) return value.length >= 16;
  if (ID_KEYWORD.test(connection.text) || HASH_OF_NAME.test(before)) return false;
  if (connection.isAdjacent && !word.isAmbiguous) return value.length >= (connection.isAssigned ? 12 : 16);
  if (value.length < 16 || !(connection.isAssigned || connection.isAdjacent)) return false;
  if (value.length !== 40 && !isUuid(value)) return true;
  const isEvent = NAME_OF_AN_EVENT.test(before) && /^ [a-z]{1,20}: $/.test(connection.text);
  if (ID_KEYWORD.test(before) || isEvent || WEAK_ID_HINT.test(connection.text)) return false;
  return !word.isAmbiguous || (connection.isAdjacent && !/key$/i.test(before));
}

/** Checks a value directly after an unambiguous keyword. It need not look very random. */
function isSecretAfterName(value: string, connection: Connection): boolean {
  if (/^\d{16,}$/.test(value)) return true;
  const bits = randomness(value);
  const hasManyCapitals = bits > -8 && /[a-z]/.test(value) && value.replace(/[^A-Z]/g, "").length > value.length / 3;
  const isMixed = value.length >= 16 && (hasManyCapitals || /[a-z]\d.{0,9}[a-z]\d.{0,9}[a-z]\d/i.test(value));
  const isRandom = value.length >= (/[=:]/.test(connection.text) ? 8 : 12) && /[a-z]/i.test(value) && bits > 2;
  return (isMixed || isRandom) && !value.startsWith("pk_") && isOpaque(value);
}

/** Checks a value that comes a few words later, or after an ambiguous keyword. */
function isSecretInSentence(value: string, word: Keyword, connection: Connection): boolean {
  if (isPublicId(value) || ID_KEYWORD.test(connection.text)) return false;
  const isRandom = randomnessWithoutHashes(value) > 4;
  if (!word.isPassword || word.isAmbiguous) return isRandom && isKeyLike(value);
  if (isRandom && value.length >= 8) return isOpaque(value);
  return (
    connection.isAssigned && /[a-z]\d{2}|\d[!@#$%]/i.test(value) && !/[_./=:(-]/.test(value) && isPasswordLike(value)
  );
}

function isSecret(text: string, word: Keyword, value: Value, wordsBetween: number): boolean {
  if (value.text.length < 6) return false;
  const between = text.slice(word.end, value.start);
  const isAssigned = ENDS_IN_OPERATOR.test(between.slice(-90));
  if (wordsBetween > 0 && !isAssigned && !value.isQuoted) return false;
  // `wordsBetween` leaves out non-Latin words. They may describe the keyword, but then an operator has to follow.
  const isAdjacent = wordsBetween === 0 && (isAssigned || !/[^\0-\x7f]{4}/.test(between));
  const connection = { text: between, isAssigned, isAdjacent };
  const name = text.slice(word.start, word.end);
  const isDirect = isAdjacent && (isAssigned || value.isQuoted || /[-_]/.test(text.charAt(word.start - 1)));
  const isPasswordField = word.isPassword && isDirect && /^[^_.-]*(?:[_.-][A-Z\d_]*)?$/.test(name);
  if (isPasswordField && !/^[^=:]*,/.test(between) && isChosenPassword(value, name, between)) return true;
  if (!word.isAmbiguous && isGeneratedPassword(value.text)) return true;
  if (value.text.includes(" ")) return false;
  if (isHex(value.text) || isUuid(value.text))
    return isSecretHex(value.text, word, connection, text.slice(Math.max(0, word.start - 40), word.end));
  // In an unquoted `name=value` or `name,value`, the value is judged at the next step.
  if (/^[A-Za-z][a-z_]{2,20}[=,][^=]/.test(value.text) && !value.isQuoted && !isDirect) return false;
  return isDirect && !word.isAmbiguous
    ? isSecretAfterName(value.text, connection)
    : isSecretInSentence(value.text, word, connection);
}

function findValue(text: string, word: Keyword, limit: number): Span | undefined {
  let [at, wordsBetween] = [word.end, 0];
  for (let step = 0; step <= MAX_WORDS_BETWEEN && at < limit; step++) {
    const gap = matchAt(GAP, text, at)?.[0] ?? "";
    const next = matchAt(WORD, text, at + gap.length)?.[0] ?? "";
    // A value is on the next line only after an operator, below a CSV header, or in a field that is called "value".
    if (gap.includes("\n") && !/^[^\n]*[=:：|>(]/.test(gap) && text[word.start - 1] !== "," && !/^value$/i.test(next))
      return;
    if (!next || text.startsWith(MASK, at + gap.length) || text.startsWith(". ", at + gap.length)) return;
    const value = readValue(text, word, at, gap);
    const isNewField =
      gap.includes("\n") &&
      /^[\w.-]+(?:=[^=]|$)/.test(value.text) &&
      /^[\w.-]+ ?[=:][^=\n]/.test(text.slice(value.start, value.start + 40));
    if (isNewField && !/^value$/i.test(next)) return;
    if (gap && isSecret(text, word, value, wordsBetween)) {
      let end = value.start + value.text.length;
      if (value.text.length === MAX_CHECKED_LENGTH) end += matchAt(UNQUOTED_REST, text, end)?.[0].length ?? 0;
      return { kind: word.kind, range: [value.start, end] };
    }
    const isScheme = step === 0 && word.kind === "authorization header" && gap.includes(":") && !/^bearer$/i.test(next);
    if (!isScheme && !IS_LINKING_WORD.test(next)) wordsBetween++;
    at += gap.length + next.length;
  }
}

export function findAssignedValues(text: string, words: Keyword[]): Span[] {
  const spans: Span[] = [];
  for (const [i, word] of words.entries()) {
    // A value that comes after two more keywords belongs to those.
    const limit = words[i + 2]?.start ?? text.length;
    const span = word.start >= (spans.at(-1)?.range[1] ?? 0) && findValue(text, word, Math.max(limit, word.end + 1));
    if (span) spans.push(span);
  }
  return spans;
}
