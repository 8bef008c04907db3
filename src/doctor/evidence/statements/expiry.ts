// Detects notes that were meant to apply only for a limited time.
import { cachedFact } from "../../../notes/facts/cache.ts";
import { DAY } from "../../../system/format.ts";
import type { NoteDocument } from "../../document.ts";
import { isExplanation, readFirstParagraph, readSentences } from "./sentences.ts";

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const MONTH = `(?:${MONTHS.join("|")})[a-z]{0,6}\\.?`;
const DATE = new RegExp(
  `\\b(?:20\\d\\d[-/]\\d\\d[-/]\\d\\d|${MONTH} \\d{1,2}(?:st|nd|rd|th)?,? 20\\d\\d|(?:\\d{1,2}(?:st|nd|rd|th)? )?${MONTH},? 20\\d\\d)\\b`,
  "gi",
);
const BEFORE_END_DATE =
  /\b(?:until|till|through|(?<!the )ends?|expires?|lifts?)\b(?<!through(?= the (?!end)))[^.,;]{0,24}$/i;
/** As in "orders until May 2024 are in cents", the date may only say which things are meant. */
const VERB_NEXT = /^ (?:are|is|have|has|uses?|needs?|lacks?|holds?|contains?|must|should|can|may|do|does|still)\b/i;
/** After any other word, the sentence goes on to say something that may outlast the date. */
const ENDS_STATEMENT = /^\s*(?:$|[.!(—–]|,? (?:for|because|due to|while|at|inclusive)\b)/i;
const BEFORE_DUE_DATE =
  /\bby (?:\w+ ){0,3}$|\b(?:before|due|deadline|scheduled|planned|will|begins?|starts?|is on|freeze|target)\b[^.;]{0,40}$/i;
const PAST_TENSE = /\b(?:was|were|had|used|did|since|as of)\b/i;
const TEMPORARY =
  /\b(?:tomorrow|today|tonight|yesterday|(?:this|next) (?:week|month|sprint|quarter|\w{3,6}day)|(?:by|until) \w{3,6}day|for now|for the time being|right now|currently|at the moment|temporar(?:y|ily)|in progress|WIP|TODO|blocked (?:on|by)|waiting (?:on|for))\b/i;
const MAX_TEMPORARY_AGE = 30 * DAY;

/** Returns the time at which a day has ended in every time zone. A date without a day means the end of its month. */
function endOfDate(date: string): number {
  const month = MONTHS.findIndex((name) => date.toLowerCase().includes(name));
  const numbers = date.match(/\d+/g)?.map(Number) ?? [];
  const [year = 0, ...rest] = month < 0 ? numbers : [numbers.pop(), month + 1, ...numbers];
  const [monthNumber = 0, day] = rest;
  return (day ? Date.UTC(year, monthNumber - 1, day) : Date.UTC(year, monthNumber, 0)) + 1.5 * DAY;
}

export interface Expiry {
  /** The date or phrase from the note. */
  quote: string;
  /**
   * "over": its end date has passed. "partly-over": the same, but it says more. "due": a planned date has passed.
   * "temporary": it says "for now".
   */
  kind: "over" | "partly-over" | "due" | "temporary";
}

function mentionsTime(note: NoteDocument): boolean {
  const text = readSentences(note)
    .map((sentence) => sentence.text)
    .join(" ");
  return text.search(DATE) >= 0 || TEMPORARY.test(text);
}

export function findExpiry(note: NoteDocument): Expiry | undefined {
  if (!cachedFact(note, "mentions-time", () => mentionsTime(note))) return undefined;
  const now = Date.now();
  const sentences = readSentences(note);
  const opening = readFirstParagraph(note).join(" ");
  const dates = sentences.flatMap(({ text, line }) =>
    [...text.matchAll(DATE)].map(({ 0: quote, index }) => {
      // "May 1 through May 3", written on May 3 or later, is a record of those days.
      const endsRange = text.slice(Math.max(0, index - 30), index).search(DATE) >= 0;
      const isRecord = endsRange && endOfDate(quote) - 2 * DAY <= Date.parse(note.note.modified);
      const after = text.slice(index + quote.length);
      const isBackground = isRecord || PAST_TENSE.test(text) || VERB_NEXT.test(after);
      return { quote, after, before: isBackground || line !== sentences[0]?.line ? "" : text.slice(0, index) };
    }),
  );
  if (dates.some(({ quote }) => endOfDate(quote) >= now)) return undefined;
  const [over, due] = [BEFORE_END_DATE, BEFORE_DUE_DATE].map((words) => dates.find(({ before }) => words.test(before)));
  // "Until May use the old queue, and after that the new one" is still useful after May.
  const saysWhatFollows = /\b(after(wards)?|then|from then|now)\b/i.test(opening);
  if (over) {
    const hasOtherParagraph = sentences.some((one) => one.line !== sentences[0]?.line && !isExplanation(one));
    // A certificate or a licence that has expired needs attention more than ever.
    const saysMore = hasOtherParagraph || !ENDS_STATEMENT.test(over.after) || /\bexpires?\b/i.test(over.before);
    return { quote: over.quote, kind: saysWhatFollows || saysMore ? "partly-over" : "over" };
  }
  if (due) return { quote: due.quote, kind: "due" };
  const isOld = now - Date.parse(note.note.modified) > MAX_TEMPORARY_AGE && note.note.type !== "feedback";
  const quote = isOld ? TEMPORARY.exec(opening)?.[0] : undefined;
  return quote ? { quote, kind: "temporary" } : undefined;
}
