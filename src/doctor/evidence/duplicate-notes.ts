// Finds notes that say the same thing.
import { addTo } from "../../system/collections.ts";
import { similarity } from "../../text/similarity.ts";
import { areCompatible, areOpposed, difference, summarizeTerms, type TermSummary } from "../../text/term-summary.ts";
import type { NoteDocument } from "../document.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { candidateFinder } from "./candidates.ts";
import { readSentences } from "./sentences.ts";

interface Profile {
  note: NoteDocument;
  /** The terms of the whole text, of the first paragraph and of the description. */
  whole: TermSummary;
  opening: TermSummary;
  description: TermSummary;
}

const SIMILAR = 0.7;
const NEARLY_SAME = 0.85;
const MAX_TEXT = 8000;

function buildProfile(note: NoteDocument): Profile {
  const text = note.lines.map((line) => line.text).join("\n") || note.note.description;
  const first = readSentences(note)[0]?.passage ?? text;
  const whole = summarizeTerms(text.slice(0, MAX_TEXT));
  const opening = first === text ? whole : summarizeTerms(first.slice(0, MAX_TEXT));
  const description = first === note.note.description ? opening : summarizeTerms(note.note.description);
  return { note, whole, opening, description };
}

function areDuplicates(a: Profile, b: Profile): boolean {
  const [whole, opening] = [similarity(a.whole.terms, b.whole.terms), similarity(a.opening.terms, b.opening.terms)];
  if (whole === 1) return !areOpposed(a.opening, b.opening);
  const areComparable = (x: TermSummary, y: TermSummary): boolean =>
    Math.min(x.terms.size, y.terms.size) >= 3 && areCompatible(x, y);
  if (whole >= SIMILAR || (opening >= SIMILAR && whole >= SIMILAR / 2))
    return areComparable(a.opening, b.opening) && areCompatible(a.whole, b.whole);
  if (opening >= NEARLY_SAME) return areComparable(a.opening, b.opening);
  if (whole < SIMILAR / 2) return false;
  const hasOtherNumber = (x: TermSummary, y: TermSummary): boolean =>
    difference(x.exact, y.terms).some((term) => /\d/.test(term));
  if (
    areOpposed(a.opening, b.opening) ||
    (hasOtherNumber(a.opening, b.opening) && hasOtherNumber(b.opening, a.opening))
  )
    return false;
  return (
    similarity(a.description.terms, b.description.terms) >= NEARLY_SAME && areComparable(a.description, b.description)
  );
}

/**
 * Returns groups of two or more duplicates. The first note of each group has the most terms, and is the one to keep.
 */
export const findDuplicateNotes = memoize((subject: ProjectMemory): NoteDocument[][] => {
  const profiles = subject.notes.length > 1 ? subject.notes.map(buildProfile) : [];
  profiles.sort((a, b) => b.whole.terms.size - a.whole.terms.size);
  const findCandidates = candidateFinder(profiles, ({ whole }) => whole);
  const groups = new Map<Profile, NoteDocument[]>();
  for (const profile of profiles) {
    // Compare only with the first note of each group, so that a chain of similar notes cannot join unrelated ones.
    const first = findCandidates(profile.whole, profile).find(
      (other) => groups.has(other) && areDuplicates(other, profile),
    );
    addTo(groups, first ?? profile, profile.note);
  }
  return [...groups.values()].filter((group) => group.length > 1);
});
