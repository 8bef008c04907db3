// Finds notes that say the same thing.
import { addTo } from "../../system/collections.ts";
import { differInDirection } from "../../text/direction.ts";
import { similarity } from "../../text/similarity.ts";
import { areCompatible, difference, mayConflict, summarizeTerms, type TermSummary } from "../../text/term-summary.ts";
import type { NoteDocument } from "../document.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { createCandidateFinder } from "./candidates.ts";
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
const MAX_TEXT_CHARS = 8000;

function buildProfile(note: NoteDocument): Profile {
  const text = note.lines.map((line) => line.text).join("\n") || note.note.description;
  const first = readSentences(note)[0]?.passage ?? text;
  const whole = summarizeTerms(text.slice(0, MAX_TEXT_CHARS));
  const opening = first === text ? whole : summarizeTerms(first.slice(0, MAX_TEXT_CHARS));
  const description = first === note.note.description ? opening : summarizeTerms(note.note.description);
  return { note, whole, opening, description };
}

function areDuplicates(a: Profile, b: Profile): boolean {
  const whole = similarity(a.whole.terms, b.whole.terms);
  const isOneParagraph = a.opening === a.whole && b.opening === b.whole;
  const opening = isOneParagraph ? whole : similarity(a.opening.terms, b.opening.terms);
  if (whole === 1) return !mayConflict(a.opening, b.opening) && !differInDirection(a.whole.text, b.whole.text);
  const agreeOn = (part: "opening" | "description"): boolean =>
    Math.min(a[part].terms.size, b[part].terms.size) >= 3 && areCompatible(a[part], b[part]);
  if (whole >= SIMILAR || (opening >= SIMILAR && whole >= SIMILAR / 2))
    return agreeOn("opening") && areCompatible(a.whole, b.whole);
  if (opening >= NEARLY_SAME) return agreeOn("opening");
  if (whole < SIMILAR / 2) return false;
  const hasOtherNumber = (x: Profile, y: Profile): boolean =>
    difference(x.opening.exact, y.opening.terms).some((term) => /\d/.test(term));
  if (mayConflict(a.opening, b.opening) || (hasOtherNumber(a, b) && hasOtherNumber(b, a))) return false;
  return similarity(a.description.terms, b.description.terms) >= NEARLY_SAME && agreeOn("description");
}

/** Returns groups of duplicates. The first note of each group has the most terms, and is the one to keep. */
export const findDuplicateNotes = memoize((memory: Pick<ProjectMemory, "notes">): NoteDocument[][] => {
  const profiles = memory.notes.length > 1 ? memory.notes.map(buildProfile) : [];
  profiles.sort((a, b) => b.whole.terms.size - a.whole.terms.size);
  const findCandidates = createCandidateFinder(profiles, ({ whole }) => whole);
  const groups = new Map<Profile, NoteDocument[]>();
  for (const profile of profiles) {
    // Compare only with the first note of each group, so that a chain of similar notes cannot join unrelated ones.
    const candidates = findCandidates(profile.whole, profile);
    const first = candidates.find((other) => groups.has(other) && areDuplicates(other, profile));
    addTo(groups, first ?? profile, profile.note);
  }
  return [...groups.values()].filter((group) => group.length > 1);
});
