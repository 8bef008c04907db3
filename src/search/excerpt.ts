import { escapeRegExp } from "../system/format.ts";
import { BASE_FORMS } from "../text/irregular-forms.ts";
import { analyseWord, findWords, isUnspacedScript } from "../text/terms.ts";

const EXCERPT_CHARS = 280;
const LEADING_CHARS = 60;
/** A long text is scanned only until it has given this many matches to choose from. */
const MAX_MATCHES = 300;

export type Range = [start: number, end: number];

export interface Excerpt {
  text: string;
  /** The words of `text` that match, in UTF-16 units. */
  matches: Range[];
}

export interface Match {
  range: Range;
  term: string;
}

/**
 * Analysing a word is slow, and most words cannot give one of `terms`. This returns the source of a pattern, to be used
 * ignoring case, that finds the words that may: those with the start of a term, an irregular form or a non-ASCII letter.
 */
export function candidatePattern(terms: Iterable<string>): string {
  // Stemming can add a final "e" and swap "y" and "i", and a compound's term has no underscores.
  const start = (term: string): string =>
    [...term.slice(0, term.length > 4 ? 4 : 3).replace(/(?<=..)[ie]$/, "")]
      .map((letter) => ("iy".includes(letter) ? "[iy]" : escapeRegExp(letter)))
      .join("_*");
  const starts = Array.from(terms, start);
  const isBase = new RegExp(`^(?:${starts.join("|")})`);
  const forms = [...BASE_FORMS].flatMap(([form, base]) => (isBase.test(base) ? [form] : []));
  return [...starts, ...forms, "[^\\0-\\x7f\\u2000-\\u25ff]"].join("|");
}

export function createTermFinder(terms: Set<string>): (text: string) => Match[] {
  const candidates = new RegExp(`(?:${candidatePattern(terms)})\\S{0,200}`, "gi");
  return (text) => {
    const matches: Match[] = [];
    let scannedTo = 0;
    for (const { index, 0: rest } of text.matchAll(candidates)) {
      const before = text.slice(Math.max(scannedTo, index - 80), index);
      const from = index - (before.length - before.lastIndexOf(" ") - 1);
      scannedTo = index + rest.length;
      for (const { index: offset, 0: word } of findWords(text.slice(from, scannedTo))) {
        const { parts, whole = "" } = analyseWord(word);
        const start = from + offset;
        if (isUnspacedScript(word) && parts.length === word.length) {
          for (const [i, term] of parts.entries())
            if (terms.has(term)) matches.push({ range: [start + i, start + i + term.length], term });
        } else {
          const term = [whole, ...parts].find((part) => terms.has(part));
          if (term) matches.push({ range: [start, start + word.length], term });
        }
      }
      if (matches.length > MAX_MATCHES) break;
    }
    return matches;
  };
}

function findFirst(text: string, pattern: RegExp): Match[] {
  const found = pattern.exec(text);
  return found ? [{ range: [found.index, found.index + found[0].length], term: pattern.source }] : [];
}

/** Returns the start of the excerpt-sized window that contains the most distinct terms. */
export function findDensestStart(matches: Match[]): number {
  let best = { start: 0, count: 0 };
  for (const [i, { range }] of matches.entries()) {
    const terms = new Set<string>();
    for (let j = i; (matches[j]?.range[1] ?? Infinity) <= range[0] + EXCERPT_CHARS - LEADING_CHARS; j++)
      terms.add(matches[j]?.term ?? "");
    if (terms.size > best.count) best = { start: range[0], count: terms.size };
  }
  return best.start;
}

/** Joins the ranges that overlap or touch. `matches` must be in the order of their starts. */
export function mergeMatches(matches: Match[]): Range[] {
  const ranges: Range[] = [];
  for (const { range } of matches) {
    const last = ranges.at(-1);
    if (last && range[0] <= last[1]) last[1] = Math.max(last[1], range[1]);
    else ranges.push([...range]);
  }
  return ranges;
}

/** Moves a cut back to a nearby space. If there is none, it only avoids splitting a surrogate pair. */
function findCutPoint(text: string, at: number): number {
  if (at <= 0 || at >= text.length) return at <= 0 ? 0 : text.length;
  const space = text.slice(Math.max(0, at - 20), at + 1).lastIndexOf(" ");
  if (space >= 0) return Math.max(0, at - 20) + space;
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at - 1 : at;
}

/**
 * Returns a function that cuts a one-line excerpt around the best matches of some terms, or of a literal string. If the
 * text has one of `phrases`, the excerpt shows that.
 */
export function createExcerpter(target: string[] | string, phrases: RegExp[] = []): (text: string) => Excerpt {
  const find =
    typeof target === "string"
      ? (text: string) => findFirst(text, new RegExp(escapeRegExp(target), "i"))
      : createTermFinder(new Set(target));
  return (text) => {
    const line = text
      .replace(/\s{2,}|[^\S ]/g, " ")
      .replace(/[A-Za-z0-9+/=]{100,}/g, "…")
      .trim();
    const exact = phrases.flatMap((phrase) => findFirst(line, phrase));
    const all = [...exact, ...find(line)].sort((a, b) => a.range[0] - b.range[0]);
    const start = Math.min((exact[0]?.range[0] ?? findDensestStart(all)) - LEADING_CHARS, line.length - EXCERPT_CHARS);
    const [from, to] = [findCutPoint(line, start), findCutPoint(line, Math.max(start, 0) + EXCERPT_CHARS)];
    const shift = (from > 0 ? 1 : 0) - from;
    const shown = all.filter(({ range }) => range[0] >= from && range[1] <= to);
    const matches = mergeMatches(shown).map(([start, end]): Range => [start + shift, end + shift]);
    return { text: `${from > 0 ? "…" : ""}${line.slice(from, to)}${to < line.length ? "…" : ""}`, matches };
  };
}
