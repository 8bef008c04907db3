// Parses English dates in the user's time zone: "last week", "in May", "3 March 2025", "2025-03-03".
import { CarryoverError } from "../system/errors.ts";
import { HOUR } from "../system/format.ts";

/** A time range in milliseconds, which includes `from` but not `to`. */
export interface Period {
  from: number;
  to: number;
}

export interface DatePhrase extends Period {
  text: string;
  /** Whether it is relative to the present, like "yesterday". The words of such a phrase are not worth searching for. */
  relative: boolean;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");
const NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const MONTH = `(${MONTHS.join("|")}|sept|${MONTHS.map((name) => name.slice(0, 3)).join("|")})\\b\\.?`;
const DAY = "(3[01]|[12]\\d|0?[1-9])(?:st|nd|rd|th)?\\b";
const YEAR = "((?:19|20)\\d\\d)\\b";
const COUNT = `(\\d{1,4}|an?|${NUMBERS.join("|")})`;
const UNIT = "(day|week|month|year)";

const startOfDay = (year: number, month: number, day: number): number => new Date(year, month, day).getTime();
const parseMonth = (word: string): number => MONTHS.findIndex((name) => name.startsWith(word));
/** "A" and "an" are not in `NUMBERS`, so their index is -1 and they count as 1. */
const parseCount = (word: string): number => (/^\d/.test(word) ? Number(word) : Math.abs(NUMBERS.indexOf(word)));

/** The calendar day, week, month or year that is `back` units before the current one. Weeks start on Monday. */
function unitsAgo(now: Date, unit: string, back: number): Period {
  const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
  const start = (n: number): number => {
    if (unit === "year") return startOfDay(year - n, 0, 1);
    if (unit === "month") return startOfDay(year, month - n, 1);
    return startOfDay(year, month, unit === "week" ? day - ((now.getDay() + 6) % 7) - 7 * n : day - n);
  };
  return { from: start(back), to: start(back - 1) };
}

/** A month, or one day of it. Without a year, it is the most recent one that has begun. */
function monthOrDay(now: Date, year: string, month: number, day = ""): Period | undefined {
  const first = Number(day || 1);
  const y = Number(year) || now.getFullYear() - Number(startOfDay(now.getFullYear(), month, first) > now.getTime());
  if (new Date(y, month, first).getDate() !== first) return undefined;
  return { from: startOfDay(y, month, first), to: day ? startOfDay(y, month, first + 1) : startOfDay(y, month + 1, 1) };
}

type DateFormat = [pattern: string, read: (now: Date, a: string, b: string, c: string) => Period | undefined];

const ABSOLUTE: DateFormat[] = [
  [
    `(?<![-/])${YEAR}[-/](0[1-9]|1[0-2])\\b(?:[-/](\\d\\d?)(?:T[\\d:.]*Z?)?\\b)?`,
    (now, y, m, d) => monthOrDay(now, y, Number(m) - 1, d),
  ],
  [`${DAY} (?:of )?${MONTH}(?:,? ?${YEAR})?`, (now, d, m, y) => monthOrDay(now, y, parseMonth(m), d)],
  [`${MONTH} ${DAY}(?:,? ?${YEAR})?`, (now, m, d, y) => monthOrDay(now, y, parseMonth(m), d)],
  [`${MONTH},? ${YEAR}`, (now, m, y) => monthOrDay(now, y, parseMonth(m))],
  [`(?:in )?${MONTH} (?:of )?last year\\b`, (now, m) => monthOrDay(now, `${now.getFullYear() - 1}`, parseMonth(m))],
  [`last ${MONTH}`, (now, m) => monthOrDay(new Date(unitsAgo(now, "month", 1).from), "", parseMonth(m))],
  [`(?:in|during|since|this|of|early|late|mid)[ -]${MONTH}`, (now, m) => monthOrDay(now, "", parseMonth(m))],
  [`(?:in|during|since) ${YEAR}`, (now, y) => unitsAgo(now, "year", now.getFullYear() - Number(y))],
];

const RELATIVE: DateFormat[] = [
  ["(?:today|this morning|this afternoon)\\b", (now) => unitsAgo(now, "day", 0)],
  ["(?:the )?day before yesterday\\b", (now) => unitsAgo(now, "day", 2)],
  ["(?:yesterday|last night)\\b", (now) => unitsAgo(now, "day", 1)],
  [
    `(?:(?:a )?(?:few|couple(?: of)?)|several) ${UNIT}s ago\\b`,
    (now, unit) => ({ from: unitsAgo(now, unit, 5).from, to: unitsAgo(now, unit, 2).to }),
  ],
  [
    `(?:(?:last|past) ${COUNT} hours?|${COUNT} hours? ago)\\b`,
    (now, n, m) => ({ from: now.getTime() - (n ? parseCount(n) : parseCount(m) + 1) * HOUR, to: Infinity }),
  ],
  [
    "(?:last|over the) weekend\\b",
    (now) => ({ from: unitsAgo(now, "day", ((now.getDay() + 6) % 7) + 2).from, to: unitsAgo(now, "week", 0).from }),
  ],
  [`${COUNT} ${UNIT}s? ago\\b`, (now, n, unit) => unitsAgo(now, unit, parseCount(n))],
  [
    `(?:(?:last|past) ${COUNT}|past) ${UNIT}s?\\b`,
    (now, n, unit) => ({ from: unitsAgo(now, unit, parseCount(n)).from, to: Infinity }),
  ],
  [`(this|last) ${UNIT}\\b(?! of\\b)`, (now, which, unit) => unitsAgo(now, unit, Number(which === "last"))],
  [
    `(?:last|on|since) (${WEEKDAYS.join("|")})\\b`,
    (now, name) => unitsAgo(now, "day", ((now.getDay() - WEEKDAYS.indexOf(name) + 6) % 7) + 1),
  ],
];

/** This quick test lets most queries skip compiling all the patterns above. */
const MAY_CONTAIN_DATE = /\d|day|week|month|year|night|hour|this|\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)/i;

/** In "this may fail" and "Python 3 may break", "may" is not the month. */
const MAY_AS_VERB = /(?<=\b[Tt]his|(?<!\b(?:on|since) \d?)\d) may(?= [a-z])/g;

export function findDatePhrase(query: string, now = new Date()): DatePhrase | undefined {
  if (!MAY_CONTAIN_DATE.test(query)) return undefined;
  const text = query.replace(MAY_AS_VERB, " might");
  for (const format of [...ABSOLUTE, ...RELATIVE]) {
    const match = new RegExp(`\\b(?:since )?${format[0]}`, "i").exec(text);
    if (!match) continue;
    const [a = "", b = "", c = ""] = match.slice(1).map((group) => group?.toLowerCase());
    const period = format[1](now, a, b, c);
    if (!period) continue;
    const { from, to } = period;
    return { from, to: /^since/i.test(match[0]) ? Infinity : to, text: match[0], relative: RELATIVE.includes(format) };
  }
  return undefined;
}

const HOURS_PER_UNIT: Record<string, number> = { h: 1, d: 24, w: 7 * 24, m: 30 * 24, y: 365 * 24 };

/** Parses a `since` option into milliseconds. It can be a duration such as `7d`, an ISO time or a date phrase. */
export function parseSince(since: string, now = new Date()): number {
  const text = since.trim().replace(/^since /i, "");
  const [, n, unit = ""] = /^(\d+) ?(h|d|w|m|y)(?:(?:our|ay|eek|onth|ear)s?)?$/.exec(text) ?? [];
  const ago = now.getTime() - Number(n) * (HOURS_PER_UNIT[unit] ?? 0) * HOUR;
  const phrase = findDatePhrase(`since ${text}`, now);
  // The phrase must cover the whole text, or a partly understood time would silently become a different one.
  const isWhole = phrase && /^(?:since )?(?:the |in |on )?$/i.test(`since ${text}`.replace(phrase.text, ""));
  const time = n ? ago : /^\d{4}-\d\d-\d\dT/.test(text) ? Date.parse(text) : isWhole ? phrase.from : Number.NaN;
  if (!Number.isNaN(time)) return time;
  throw new CarryoverError("bad-input", `"${since}" is not a time.`, { hint: 'Try 7d, 2026-03-01 or "last month".' });
}
