import { escapeRegExp } from "../system/words.ts";
import { BASE_FORMS } from "../text/irregular.ts";
import { analyse, isUnspaced, wordMatches } from "../text/terms.ts";

const LENGTH = 280;
const LEAD = 60;
/** Enough of a long text to choose from. */
const MAX_MATCHES = 300;

export type Range = [start: number, end: number];

export interface Excerpt {
  text: string;
  /** The words of `text` that match, in UTF-16 units. */
  matches: Range[];
}

interface Match {
  range: Range;
  term: string;
}

/** Finds `terms` in a text. Only the stretches that hold the start of a term, or letters beyond ASCII, are analysed. */
function termFinder(terms: Set<string>): (text: string) => Match[] {
  const forms = [...BASE_FORMS].flatMap(([form, base]) => (terms.has(base) ? [form] : []));
  const starts = [...terms, ...forms].map((term) =>
    escapeRegExp(term.slice(0, term.length > 4 ? 4 : 3).replace(/(?<=..)[ie]$/, "")),
  );
  const hint = new RegExp(`(?:${starts.join("|")}|[^\\0-\\x7f\\u2000-\\u25ff])\\S{0,200}`, "gi");
  return (text) => {
    const matches: Match[] = [];
    let done = 0;
    for (const { index, 0: rest } of text.matchAll(hint)) {
      const before = text.slice(Math.max(done, index - 80), index);
      const from = index - (before.length - before.lastIndexOf(" ") - 1);
      done = index + rest.length;
      for (const { index: offset, 0: word } of wordMatches(text.slice(from, done))) {
        const { parts, whole = "" } = analyse(word);
        const start = from + offset;
        if (isUnspaced(word) && parts.length === word.length) {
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

function literalFinder(literal: string): (text: string) => Match[] {
  const pattern = new RegExp(escapeRegExp(literal), "i");
  return (text) => {
    const found = pattern.exec(text);
    return found ? [{ range: [found.index, found.index + found[0].length], term: literal }] : [];
  };
}

/** Where the stretch with the most different terms starts. */
function densest(matches: Match[]): number {
  let best = { start: 0, count: 0 };
  for (const [i, { range }] of matches.entries()) {
    const terms = new Set<string>();
    for (let j = i; (matches[j]?.range[1] ?? Infinity) <= range[0] + LENGTH - LEAD; j++)
      terms.add(matches[j]?.term ?? "");
    if (terms.size > best.count) best = { start: range[0], count: terms.size };
  }
  return best.start;
}

/** Moves a cut back to a space if one is near, and else off the middle of a character. */
function cutAt(text: string, at: number): number {
  if (at <= 0 || at >= text.length) return at <= 0 ? 0 : text.length;
  const space = text.slice(Math.max(0, at - 20), at + 1).lastIndexOf(" ");
  if (space >= 0) return Math.max(0, at - 20) + space;
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at - 1 : at;
}

/** Makes excerpts: each one line, around the best matches of some terms or of a literal text. */
export function excerpter(wanted: string[] | string): (text: string) => Excerpt {
  const find = typeof wanted === "string" ? literalFinder(wanted) : termFinder(new Set(wanted));
  return (whole) => {
    const line = whole
      .replace(/\s{2,}|[^\S ]/g, " ")
      .replace(/[A-Za-z0-9+/=]{100,}/g, "…")
      .trim();
    const all = find(line);
    const start = Math.min(densest(all) - LEAD, line.length - LENGTH);
    const [from, to] = [cutAt(line, start), cutAt(line, Math.max(start, 0) + LENGTH)];
    const shift = (from > 0 ? 1 : 0) - from;
    const matches: Range[] = [];
    for (const { range } of all.filter(({ range }) => range[0] >= from && range[1] <= to)) {
      const last = matches.at(-1);
      if (last && range[0] + shift <= last[1]) last[1] = range[1] + shift;
      else matches.push([range[0] + shift, range[1] + shift]);
    }
    return { text: `${from > 0 ? "…" : ""}${line.slice(from, to)}${to < line.length ? "…" : ""}`, matches };
  };
}
