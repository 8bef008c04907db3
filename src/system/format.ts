/** Formats a number with its noun: "1 note", "1,200 notes", "2 memories". */
export function count(n: number, one: string, many = `${one}s`): string {
  return `${withCommas(n)} ${n === 1 ? one : many}`;
}

// `toLocaleString` loads locale data, which takes longer than most commands do.
export const withCommas = (n: number): string => String(n).replace(/\B(?=(\d{3}){1,7}$)/g, ",");

/** Joins the first `max` names: "a, b, c and 2 more". */
export const listFirst = (names: string[], max: number): string =>
  names.slice(0, max).join(", ") + (names.length > max ? ` and ${names.length - max} more` : "");

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** Formats a time in the user's time zone: "2026-03-01 14:05". */
export function formatMinute(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

export const formatDay = (time: string): string => formatMinute(time).slice(0, 10);

/** Formats the time that has passed: "today", "3 days ago", "5 months ago". */
export function formatAge(time: string, now = Date.now()): string {
  const days = Math.floor((now - Date.parse(time)) / DAY);
  if (days < 1) return "today";
  if (days < 60) return `${count(days, "day")} ago`;
  return `${days < 730 ? count(Math.floor(days / 30), "month") : count(Math.floor(days / 365), "year")} ago`;
}

/** Shortens `text` to one line of at most `max` UTF-16 units, without splitting a character. */
export function clip(text: string, max: number): string {
  // Most white space is a single space already, and leaving that alone is several times faster.
  const line = text.trim().replace(/\s{2,}|[^\S ]/g, " ");
  return line.length <= max ? line : `${line.slice(0, max - 1).replace(/[\s\ud800-\udbff]$/, "")}…`;
}

/** Shortens `text` but keeps both ends, since the question often follows a long paste. */
export function truncateMiddle(text: string, max: number): string {
  if (text.length <= max) return text;
  const [start, end] = [text.slice(0, max * 0.75 - 3), text.slice(-max * 0.25)];
  return `${start.replace(/[\ud800-\udbff]$/, "")}\n…\n${end.replace(/^[\udc00-\udfff]/, "")}`;
}

export const shellQuote = (word: string): string =>
  /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
