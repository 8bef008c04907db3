// Finds notes that say the same thing.
import { addTo } from "../../system/collections.ts";
import { similarity } from "../../text/similarity.ts";
import {
  areCompatible,
  collectTerms,
  difference,
  differInOrder,
  mayConflict,
  summarizeTerms,
  type TermSummary,
} from "../../text/term-summary.ts";
import type { NoteDocument } from "../document.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { createCandidateFinder } from "./candidates.ts";
import { readSentences } from "./sentences.ts";

interface Passage {
  text: string;
  terms: Set<string>;
}

interface Profile {
  note: NoteDocument;
  /** The whole text, and the first paragraph. */
  whole: Passage;
  opening: Passage;
}

const RELATED = 0.25;
const SIMILAR = 0.7;
const NEARLY_SAME = 0.85;
const MAX_TEXT_CHARS = 8000;

function toPassage(full: string): Passage {
  const text = full.slice(0, MAX_TEXT_CHARS);
  return { text, terms: collectTerms(text) };
}

function buildProfile(note: NoteDocument): Profile {
  const text = note.lines.map((line) => line.text).join("\n") || note.note.description;
  const first = readSentences(note)[0]?.passage ?? text;
  const whole = toPassage(text);
  return { note, whole, opening: first === text ? whole : toPassage(first) };
}

// Few comparisons get far enough to need these, so they are computed on demand.
const summarize = memoize(({ text }: Passage) => summarizeTerms(text));
const describe = memoize(({ note }: Profile) => summarizeTerms(note.note.description));

const agree = (a: TermSummary, b: TermSummary): boolean =>
  Math.min(a.terms.size, b.terms.size) >= 3 && areCompatible(a, b);

function areDuplicates(a: Profile, b: Profile): boolean {
  const whole = similarity(a.whole.terms, b.whole.terms);
  const opening = similarity(a.opening.terms, b.opening.terms);
  if (whole < SIMILAR / 2 && opening < NEARLY_SAME) return false;
  const [x, y] = [summarize(a.opening), summarize(b.opening)];
  if (whole === 1) return !mayConflict(x, y) && !differInOrder(summarize(a.whole), summarize(b.whole));
  if (whole >= SIMILAR || (opening >= SIMILAR && whole >= SIMILAR / 2))
    return agree(x, y) && areCompatible(summarize(a.whole), summarize(b.whole));
  if (opening >= NEARLY_SAME) return agree(x, y);
  const hasOtherNumber = (one: TermSummary, other: TermSummary): boolean =>
    difference(one.exact, other.terms).some((term) => /\d/.test(term));
  if (mayConflict(x, y) || (hasOtherNumber(x, y) && hasOtherNumber(y, x))) return false;
  return similarity(describe(a).terms, describe(b).terms) >= NEARLY_SAME && agree(describe(a), describe(b));
}

type Notes = Pick<ProjectMemory, "notes">;

/** Lists each note with the few that may resemble it. The notes with the most terms come first. */
const listCandidates = memoize((memory: Notes): [Profile, Profile[]][] => {
  const profiles = memory.notes.length > 1 ? memory.notes.map(buildProfile) : [];
  profiles.sort((a, b) => b.whole.terms.size - a.whole.terms.size);
  const findCandidates = createCandidateFinder(profiles, ({ whole }) => whole.terms);
  return profiles.map((profile) => [profile, findCandidates(profile.whole.terms, profile)]);
});

/** Returns groups of duplicates. The first note of each group has the most terms, and is the one to keep. */
export const findDuplicateNotes = memoize((memory: Notes): NoteDocument[][] => {
  const groups = new Map<Profile, NoteDocument[]>();
  for (const [profile, candidates] of listCandidates(memory)) {
    // Compare only with the first note of each group, so that a chain of similar notes cannot join unrelated ones.
    const first = candidates.find((other) => groups.has(other) && areDuplicates(other, profile));
    addTo(groups, first ?? profile, profile.note);
  }
  return [...groups.values()].filter((group) => group.length > 1);
});

export interface SimilarNote {
  name: string;
  /** The share of their terms that the two notes have in common, from 0 to 1. It says nothing about their meaning. */
  similarity: number;
}

/** Returns, by path, the note that is most like each note, if any is much like it. */
export function findSimilarNotes(memory: Notes): Map<string, SimilarNote> {
  const found = new Map<string, SimilarNote>();
  for (const [profile, candidates] of listCandidates(memory)) {
    for (const other of candidates) {
      const share = Number(similarity(profile.whole.terms, other.whole.terms).toFixed(2));
      if (share > (found.get(profile.note.path)?.similarity ?? RELATED))
        found.set(profile.note.path, { name: other.note.note.name, similarity: share });
    }
  }
  return found;
}
