// Notes that say the same as one another.

import { addTo } from "../../system/collections.ts";
import { similarity } from "../../text/similarity.ts";
import { areCompatible, areOpposed, difference, summarizeTerms, type TermSummary } from "../../text/term-summary.ts";
import type { NoteDocument } from "../document.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { candidateFinder } from "./candidates.ts";
import { readSentences } from "./sentences.ts";

interface Profile {
  note: NoteDocument;
  /** Of its text, of its first paragraph and of its description. */
  whole: TermSummary;
  point: TermSummary;
  summary: TermSummary;
}

const ALIKE = 0.7;
const NEARLY_SAME = 0.85;
const MAX_TEXT = 8000;

function profileOf(note: NoteDocument): Profile {
  const text = note.lines.map((line) => line.text).join("\n") || note.note.description;
  const first = readSentences(note)[0]?.passage ?? text;
  const whole = summarizeTerms(text.slice(0, MAX_TEXT));
  const point = first === text ? whole : summarizeTerms(first.slice(0, MAX_TEXT));
  const summary = first === note.note.description ? point : summarizeTerms(note.note.description);
  return { note, whole, point, summary };
}

function areTwins(a: Profile, b: Profile): boolean {
  const [whole, point] = [similarity(a.whole.terms, b.whole.terms), similarity(a.point.terms, b.point.terms)];
  if (whole === 1) return !areOpposed(a.point, b.point);
  const isAlike = (x: TermSummary, y: TermSummary): boolean =>
    Math.min(x.terms.size, y.terms.size) >= 3 && areCompatible(x, y);
  if (whole >= ALIKE || (point >= ALIKE && whole >= ALIKE / 2))
    return isAlike(a.point, b.point) && areCompatible(a.whole, b.whole);
  if (point >= NEARLY_SAME) return isAlike(a.point, b.point);
  if (whole < ALIKE / 2) return false;
  const numbers = (x: TermSummary, y: TermSummary): boolean =>
    difference(x.exact, y.terms).some((term) => /\d/.test(term));
  if (areOpposed(a.point, b.point) || (numbers(a.point, b.point) && numbers(b.point, a.point))) return false;
  return similarity(a.summary.terms, b.summary.terms) >= NEARLY_SAME && isAlike(a.summary, b.summary);
}

/** Groups of two or more. The first of each has the most to say, and is the one to keep. */
export const findDuplicateNotes = memoize((subject: ProjectMemory): NoteDocument[][] => {
  const profiles = subject.notes.length > 1 ? subject.notes.map(profileOf) : [];
  profiles.sort((a, b) => b.whole.terms.size - a.whole.terms.size);
  const lookalikes = candidateFinder(profiles, ({ whole }) => whole);
  const groups = new Map<Profile, NoteDocument[]>();
  for (const profile of profiles) {
    // Only the first of a group is compared, so that likeness cannot creep along a chain.
    const first = lookalikes(profile.whole, profile).find((other) => groups.has(other) && areTwins(other, profile));
    addTo(groups, first ?? profile, profile.note);
  }
  return [...groups.values()].filter((group) => group.length > 1);
});
