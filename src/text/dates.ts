// Times in a query, in English and in the user's time zone: "last week", "in May", "3 March 2025", "2025-03-03".

import { CarryoverError } from "../system/errors.ts";
import { HOUR } from "../system/words.ts";

/** Milliseconds; `to` is not included. */
export interface Period {
  from: number;
  to: number;
}

export interface DatePhrase extends Period {
  text: string;
  /** Said from the present ("yesterday"), so that its words are not worth looking for. */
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

const at = (year: number, month: number, day: number): number => new Date(year, month, day).getTime();
const countOf = (word: string): number => (/^\d/.test(word) ? Number(word) : Math.abs(NUMBERS.indexOf(word)));
const monthOf = (word: string): number => MONTHS.findIndex((name) => name.startsWith(word));

/** The calendar's day, week, month or year that lies `back` of them before the present one. */
function unitBefore(now: Date, unit: string, back: number): Period {
  const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
  const start = (n: number): number => {
    if (unit === "year") return at(year - n, 0, 1);
    if (unit === "month") return at(year, month - n, 1);
    return at(year, month, unit === "week" ? day - ((now.getDay() + 6) % 7) - 7 * n : day - n);
  };
  return { from: start(back), to: start(back - 1) };
}

/** A month, or one day of it. With no year, the latest that has begun. */
function calendar(now: Date, year: string, month: number, day = ""): Period | undefined {
  const first = Number(day || 1);
  const y = Number(year) || now.getFullYear() - Number(at(now.getFullYear(), month, first) > now.getTime());
  if (new Date(y, month, first).getDate() !== first) return undefined;
  return { from: at(y, month, first), to: day ? at(y, month, first + 1) : at(y, month + 1, 1) };
}

type Form = [pattern: string, read: (now: Date, a: string, b: string, c: string) => Period | undefined];

const ABSOLUTE: Form[] = [
  [
    `(?<![-/])${YEAR}[-/](0[1-9]|1[0-2])\\b(?:[-/](\\d\\d?)(?:T[\\d:.]*Z?)?\\b)?`,
    (now, y, m, d) => calendar(now, y, Number(m) - 1, d),
  ],
  [`${DAY} (?:of )?${MONTH}(?:,? ?${YEAR})?`, (now, d, m, y) => calendar(now, y, monthOf(m), d)],
  [`${MONTH} ${DAY}(?:,? ?${YEAR})?`, (now, m, d, y) => calendar(now, y, monthOf(m), d)],
  [`${MONTH},? ${YEAR}`, (now, m, y) => calendar(now, y, monthOf(m))],
  [`(?:in )?${MONTH} (?:of )?last year\\b`, (now, m) => calendar(now, `${now.getFullYear() - 1}`, monthOf(m))],
  [`last ${MONTH}`, (now, m) => calendar(new Date(unitBefore(now, "month", 1).from), "", monthOf(m))],
  [`(?:in|during|since|this|of|early|late|mid)[ -]${MONTH}`, (now, m) => calendar(now, "", monthOf(m))],
  [`(?:in|during|since) ${YEAR}`, (_, y) => ({ from: at(Number(y), 0, 1), to: at(Number(y) + 1, 0, 1) })],
];

const RELATIVE: Form[] = [
  ["(?:today|this morning|this afternoon)\\b", (now) => unitBefore(now, "day", 0)],
  ["(?:the )?day before yesterday\\b", (now) => unitBefore(now, "day", 2)],
  ["(?:yesterday|last night)\\b", (now) => unitBefore(now, "day", 1)],
  [
    `(?:(?:a )?(?:few|couple(?: of)?)|several) ${UNIT}s ago\\b`,
    (now, unit) => ({ from: unitBefore(now, unit, 5).from, to: unitBefore(now, unit, 2).to }),
  ],
  [
    `(?:(?:last|past) ${COUNT} hours?|${COUNT} hours? ago)\\b`,
    (now, n, m) => ({ from: now.getTime() - (n ? countOf(n) : countOf(m) + 1) * HOUR, to: Infinity }),
  ],
  [
    "(?:last|over the) weekend\\b",
    (now) => ({ from: unitBefore(now, "day", ((now.getDay() + 6) % 7) + 2).from, to: unitBefore(now, "week", 0).from }),
  ],
  [`${COUNT} ${UNIT}s? ago\\b`, (now, n, unit) => unitBefore(now, unit, countOf(n))],
  [
    `(?:(?:last|past) ${COUNT}|past) ${UNIT}s?\\b`,
    (now, n, unit) => ({ from: unitBefore(now, unit, countOf(n)).from, to: Infinity }),
  ],
  [`(this|last) ${UNIT}\\b(?! of\\b)`, (now, which, unit) => unitBefore(now, unit, Number(which === "last"))],
  [
    `(?:last|on|since) (${WEEKDAYS.join("|")})\\b`,
    (now, name) => unitBefore(now, "day", ((now.getDay() - WEEKDAYS.indexOf(name) + 6) % 7) + 1),
  ],
];

/** Spares most queries the compiling of every pattern. */
const MAY_HOLD_DATE = /\d|day|week|month|year|night|hour|this|\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)/i;

/** "This may fail", "Python 3 may break". */
const MAY_AS_VERB = /(?<=\b[Tt]his|(?<!\b(?:on|since) \d?)\d) may(?= [a-z])/g;

export function findDate(query: string, now = new Date()): DatePhrase | undefined {
  if (!MAY_HOLD_DATE.test(query)) return undefined;
  const text = query.replace(MAY_AS_VERB, " might");
  for (const form of [...ABSOLUTE, ...RELATIVE]) {
    const match = new RegExp(`\\b(?:since )?${form[0]}`, "i").exec(text);
    if (!match) continue;
    const [a = "", b = "", c = ""] = match.slice(1).map((group) => group?.toLowerCase());
    const period = form[1](now, a, b, c);
    if (!period) continue;
    const { from, to } = period;
    return { from, to: /^since/i.test(match[0]) ? Infinity : to, text: match[0], relative: RELATIVE.includes(form) };
  }
  return undefined;
}

const SHORT_UNITS: Record<string, number> = { h: 1, d: 24, w: 7 * 24, m: 30 * 24, y: 365 * 24 };

/** The moment that a `since` option names: `7d`, an ISO time, or anything that a query may say. */
export function parseSince(since: string, now = new Date()): number {
  const text = since.trim().replace(/^since /i, "");
  const [, n, unit = ""] = /^(\d+) ?(h|d|w|m|y)(?:(?:our|ay|eek|onth|ear)s?)?$/.exec(text) ?? [];
  const ago = now.getTime() - Number(n) * (SHORT_UNITS[unit] ?? 0) * HOUR;
  const phrase = findDate(`since ${text}`, now);
  // A time that is only partly understood would silently be another one.
  const named =
    phrase && `since ${text}`.replace(phrase.text, "").match(/^(?:since )?(?:the |in |on )?$/i)
      ? phrase.from
      : undefined;
  const time = n ? ago : /^\d{4}-\d\d-\d\dT/.test(text) ? Date.parse(text) : named;
  if (time !== undefined && !Number.isNaN(time)) return time;
  throw new CarryoverError("bad-input", `"${since}" is not a time.`, { hint: 'Try 7d, 2026-03-01 or "last month".' });
}
