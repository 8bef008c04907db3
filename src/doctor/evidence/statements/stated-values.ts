// Reads the values that a note states, such as a port, a limit or a count, each with the thing that it is the value of.
import { extractTopics } from "../../../learn/rules/vocabulary.ts";
import { splitSentences } from "../../../text/sentences.ts";
import type { NoteDocument } from "../../document.ts";
import { readFirstParagraph, readSentences } from "./sentences.ts";

export interface StatedValue {
  /** Two values with the same subject are values of one thing. */
  subject: string;
  /** The value in a form that can be compared: "1 minute" and "60s" are the same. */
  value: string;
  /** The value as the note writes it. */
  quote: string;
}

const UNITS: Record<string, [pattern: RegExp, size: number][]> = {
  time: [
    [/^(?:ms|milliseconds?)$/, 1],
    [/^(?:s|secs?|seconds?)$/, 1000],
    [/^(?:mins?|minutes?)$/, 60_000],
    [/^(?:h|hrs?|hours?)$/, 3_600_000],
    [/^(?:d|days?)$/, 86_400_000],
    [/^weeks?$/, 604_800_000],
  ],
  size: [
    [/^ki?b$/, 1],
    [/^mi?b$/, 1024],
    [/^gi?b$/, 1024 ** 2],
  ],
};
/** A number that is not part of a name, a date, a range or a line number, and the word after it. */
const NUMBER =
  /(?<![\w.,:/#§+~≈<>≤≥–-])v?(\d\d:\d\d|\d{1,3}(?:,\d{3}){1,4}|\d{1,9}(?:\.\d{1,9}){0,3})(?![.,:/–-]?\d|\+)(?:(?=[ -]?([A-Za-z]{1,20}|%))|(?!\w))/g;
/** The number after one of these words says which one is meant, as in "step 2". */
const NUMBERS_A_THING =
  /\b(?:step|phase|stage|part|round|sprint|wave|task|issue|pr|ticket|line|item|option|rule|tier|level|session|week|day|worker|shard|adr|migration|case|code|status|error|exit)s? $/i;
const INTRODUCES_VALUE = /(?:\b(?:is|are|at|to|of|port|version)|[=:]|\b(?:uses?|requires?|needs?|on|runs?) [\w.]+) ?$/i;
const CODE_VALUE = /(?<=\b(?:is|are|to) |= ?)`([^`\s]{1,80})`\.?$/;
/** Only one thing can be "the default branch", but many things can be "in `src`". */
const DEFINITE = /^(?:the|our|default) /i;
const ASSIGNMENT =
  /(?<![\w$-])([A-Z][A-Z\d]{0,30}(?:_[A-Z\d]{1,30}){1,8})`? (?:=|is(?: set to)?) `?(\d[\d_.,]{0,12})\b/g;
/** A record of what happened, an example or a condition does not say what holds now. */
const NOT_A_FACT = /\b(?:was|were|had|used to|took|ran|added|fixed|found|if|when|unless|e\.g|example|not|never)\b/i;
const LINKING_WORDS = new Set(
  extractTopics("runs listens set currently current server service value takes gets up per requires pinned configured"),
);
const MAX_SENTENCE_CHARS = 200;

function measure(number: string, word = ""): { value: string; kind?: string } {
  const plain = number.replaceAll(",", "");
  for (const [kind, units] of Object.entries(UNITS)) {
    const size = units.find(([pattern]) => pattern.test(word.toLowerCase()))?.[1];
    if (size) return { kind, value: String(Number(plain) * size) };
  }
  return { value: plain };
}

/** The subject is the rest of the sentence, whatever the order of its words. */
function describe(rest: string, kind = ""): string | undefined {
  const topics = new Set(extractTopics(rest).filter((topic) => !LINKING_WORDS.has(topic)));
  // "Server" adds nothing to "staging", but where nothing else names the thing, "the server" does.
  const named = topics.size === 1 ? /^(?:the|our) (server|service)\b/i.exec(rest)?.[1] : undefined;
  if (named) topics.add(named.toLowerCase());
  // Topics leave out single digits and these words, which do tell subjects apart.
  const details: string[] = rest.toLowerCase().match(/\d+|\b(?:before|after|default)\b/g) ?? [];
  return topics.size + Number(kind !== "" || details.includes("default")) > 1
    ? [kind, ...[...topics].sort(), ...details].join(" ")
    : undefined;
}

function readSentence(text: string): StatedValue[] {
  if (text.length > MAX_SENTENCE_CHARS || !/[\d`]/.test(text) || NOT_A_FACT.test(text)) return [];
  const code = DEFINITE.test(text) ? CODE_VALUE.exec(text) : null;
  if (code?.[1] && !/^[\d.]+$/.test(code[1])) {
    const subject = describe(text.slice(0, code.index));
    return subject ? [{ subject: `code ${subject}`, value: code[1], quote: code[1] }] : [];
  }
  const plain = text.replace(/[`*]/g, "");
  return [...plain.matchAll(NUMBER)].flatMap(({ 0: written, 1: number = "", 2: word = "", index }) => {
    const [before, after] = [plain.slice(0, index), plain.slice(index + written.length)];
    const { value, kind } = measure(number, word);
    const isQuantity = kind !== undefined || /^(?:%|[a-z]{3,}s)$/.test(word);
    if (NUMBERS_A_THING.test(before) || !(isQuantity || INTRODUCES_VALUE.test(before))) return [];
    const unit = isQuantity ? after.slice(0, after.indexOf(word) + word.length) : "";
    const subject = describe(`${before} ${kind ? after.slice(unit.length) : after}`, kind);
    return subject ? { subject, value, quote: written + unit } : [];
  });
}

/** The description and the first paragraph are what a note claims. Later ones also give history and examples. */
export function readStatedValues(note: NoteDocument): StatedValue[] {
  const claims = new Set([...splitSentences(note.note.description), ...readFirstParagraph(note)]);
  const constants = readSentences(note).flatMap(({ text }) =>
    (text.includes("_") && !NOT_A_FACT.test(text) ? [...text.matchAll(ASSIGNMENT)] : []).map(
      ([, subject = "", value = ""]) => ({
        subject,
        value: value.replace(/[_,]/g, ""),
        quote: `${subject} = ${value}`,
      }),
    ),
  );
  return [...[...claims].flatMap((text) => text.split("; ")).flatMap(readSentence), ...constants];
}

/** Returns the counts that a note is about: "60 assertions" in its text, if its description has that number too. */
export function readHeadlineCounts(note: NoteDocument): StatedValue[] {
  const numbers = new Set(Array.from(note.note.description.matchAll(NUMBER), ([, number]) => number));
  if (numbers.size === 0) return [];
  const text = [note.note.description, ...readSentences(note).map((one) => one.text)].join("\n").replace(/[`*]/g, "");
  return [...text.matchAll(NUMBER)].flatMap(({ 1: number = "", 2: word = "" }) => {
    const isCount = numbers.has(number) && /^[a-z]{3,}s$/.test(word) && !measure(number, word).kind;
    const [subject] = isCount ? extractTopics(word) : [];
    return subject ? { subject, value: number.replaceAll(",", ""), quote: `${number} ${word}` } : [];
  });
}
