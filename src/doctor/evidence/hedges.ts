// A text may name what is not there on purpose: an example, a ban, a plan, a product of the build, or history.
import { type TextLine, withoutCodeSpans } from "../lines.ts";

const words = (list: string): RegExp =>
  new RegExp(
    `\\b(?:${list
      .trim()
      .split(/\s*,\s*/)
      .join("|")})(?!\\w)`,
    "i",
  );

/** Anywhere in the sentence. */
const NOT_THERE = words(`
  no longer, not exist, n't exist, is gone, are gone, deleted, removed, renamed, retired, deprecated, formerly, previously,
  used to be, not yet, planned, proposed, if present, if any, if (?:it|they|one) exists?, if \\S+ exists?, optional(?:ly)?, only while,
  (?:git-?)?ignored, untracked, not (?:committed|tracked|checked in), (?:is|are|gets?) (?:auto-?)?(?:generated|created|written),
  at runtime, upstream, (?:other|another|separate|sibling|their|that|consumer|downstream) (?:repo|repository|project)`);
/** Before the name, in its sentence. */
const EXAMPLE = words(
  "e\\.g\\.?, i\\.e\\.?, for example, for instance, such as, like, examples?, say, imagine, suppose",
);
/** Shortly before the name. */
const MADE = words(`
  creates?, creating, generates?, generating, produces?, emits?, outputs?, writes?, writing, written to, saves?, saved (?:to|as|in),
  scaffolds?, named?, becomes?, add an?, new, will, would`);
const DENIED =
  /\b(?:no|not|never|nor|instead of|rather than|was|old|legacy|avoid|(?:never|not|n't) (?:use|run|add|create))[\s*_`("']{0,6}$/i;
const NEAR = 40;

/** The line's sentence around `name`, which may begin on the line above and end on the one below. */
function sentenceAround(lines: TextLine[], i: number, name: string): [string, string] {
  const { text, line, fence } = lines[i] as TextLine;
  const goesOn = (next?: TextLine): boolean => fence === undefined && !/^\s*([-*+#|]|\d+\.)\s/.test(next?.text ?? "");
  const above = lines[i - 1]?.line === line - 1 && goesOn(lines[i]) ? lines[i - 1]?.text : "";
  const below = lines[i + 1]?.line === line + 1 && goesOn(lines[i + 1]) ? lines[i + 1]?.text : "";
  const at = Math.max(0, text.indexOf(name));
  const end = /(?<!\b(?:e\.g|i\.e|etc|vs))[.!?]\s/;
  const sides = [
    `${above} ${text.slice(0, at)}`.split(end).at(-1),
    `${text.slice(at + name.length)} ${below}`.split(end)[0],
  ];
  // Words in other names, as `examples/` or `new.ts`, hedge nothing.
  const [before = "", after = ""] = sides;
  const plain = withoutCodeSpans(
    `${before}\0${after}`.replace(/`[^`]*\0[^`]*`/, (span) => (before.split("`").length % 2 ? span : "\0")),
  );
  const [left = "", right = ""] = plain
    .replace(/\S{0,200}\/\S{0,200}/g, (word) => (word.includes("\0") ? word : "x"))
    .split("\0");
  return [left.replace(/\s+/g, " "), right.replace(/\s+/g, " ")];
}

/** Whether line `i` says, in earnest, that the project has `name`. */
export function isClaim(lines: TextLine[], i: number, name: string): boolean {
  const { heading, lead } = lines[i] as TextLine;
  const [before, after] = sentenceAround(lines, i, name);
  if (NOT_THERE.test(`${before} it ${after}`) || EXAMPLE.test(before) || DENIED.test(before)) return false;
  if (MADE.test(before.slice(-NEAR)) || /^\s*(?:→|->|=>)/.test(after)) return false;
  const intro = `${heading} ${lead.trimEnd().endsWith(":") ? lead.slice(-2 * NEAR) : ""}`;
  return !EXAMPLE.test(intro) && !NOT_THERE.test(intro);
}

const OUTSIDE =
  /~\/|:\/\/|\bv\d+\.\d+|\b(?:dotfiles|legacy|upstream|library|GitLab|GitHub(?! Actions)|repos|clone|fork)\b/i;
const NEAR_LINES = 5;

/** Whether the lines just around line `i` point outside the project, where a path with no root here may well lie. */
export function speaksOfOutside(lines: TextLine[], i: number): boolean {
  const { line, heading } = lines[i] as TextLine;
  const near = lines.slice(Math.max(0, i - NEAR_LINES), i + 2);
  // Blank lines are left out, so a gap in the numbers ends the paragraph or the list.
  const offset = line - near.findIndex((one) => one.line === line);
  return near.some((one, k) => one.line === offset + k && one.heading === heading && OUTSIDE.test(one.text));
}
