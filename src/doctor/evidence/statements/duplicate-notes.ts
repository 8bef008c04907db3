// Finds notes that say the same thing.
import { cachedFact, cachedFactOfAll, identifyNotes } from "../../../notes/facts/cache.ts";
import { addTo } from "../../../system/collections.ts";
import { similarity } from "../../../text/similarity.ts";
import {
  areCompatible,
  collectTerms,
  difference,
  differInOrder,
  mayConflict,
  summarizeTerms,
  type TermSummary,
} from "../../../text/term-summary.ts";
import type { NoteDocument } from "../../document.ts";
import { memoize, type ProjectMemory } from "../../project-memory.ts";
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

const joinLines = ({ lines, note }: NoteDocument): string =>
  lines.map((line) => line.text).join("\n") || note.description;

const readWhole = memoize((note: NoteDocument) => toPassage(joinLines(note)));

const buildProfile = memoize((note: NoteDocument): Profile => {
  const [first, whole] = [readSentences(note)[0]?.passage, readWhole(note)];
  return { note, whole, opening: first === undefined || first === whole.text ? whole : toPassage(first) };
});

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

/** One string is much quicker to store and to load than a list of terms. */
const listTerms = (note: NoteDocument): string[] =>
  cachedFact(note, "terms", () => [...readWhole(note).terms].join("\t"))
    .split("\t")
    .filter(Boolean);

/** Lists each note with the few that may resemble it. The notes with the most terms come first. */
const listCandidates = memoize(({ notes }: Notes): [NoteDocument, NoteDocument[]][] => {
  const all = notes.length > 1 ? notes.map((note) => ({ note, terms: listTerms(note) })) : [];
  all.sort((a, b) => b.terms.length - a.terms.length);
  const findCandidates = createCandidateFinder(all, ({ terms }) => terms);
  return all.map((one) => [one.note, findCandidates(one.terms, one).map(({ note }) => note)]);
});

const mapPositions = ({ notes }: Notes) => new Map(notes.map((note, at) => [note, at]));

/** Returns each group as positions in `notes`. */
function groupDuplicates(memory: Notes, purpose: string): number[][] {
  const positions = mapPositions(memory);
  const groups = new Map<NoteDocument, number[]>();
  for (const [note, candidates] of listCandidates(memory)) {
    // Compare only with the first note of each group, so that a chain of similar notes cannot join unrelated ones.
    const firsts = candidates.filter((other) => groups.has(other));
    const findTwin = () => firsts.findIndex((other) => areDuplicates(buildProfile(other), buildProfile(note)));
    const twin = cachedFact(note, `${purpose}-twin`, findTwin, identifyNotes(firsts));
    addTo(groups, firsts[twin] ?? note, positions.get(note) as number);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/**
 * Returns groups of duplicates. The first note of each group has the most terms, and is the one to keep. `purpose` names
 * the cached facts, so that two selections of one folder's notes do not replace each other's.
 */
export const findDuplicateNotes = (memory: Notes, purpose = "duplicates"): NoteDocument[][] =>
  cachedFactOfAll(memory.notes, purpose, () => groupDuplicates(memory, purpose)).map((group) =>
    group.map((at) => memory.notes[at] as NoteDocument),
  );

export interface SimilarNote {
  name: string;
  /** The share of their terms that the two notes have in common, from 0 to 1. It says nothing about their meaning. */
  similarity: number;
}

/** For each note in order, the position of the note that is most like it and their similarity, if any is much like it. */
function pairSimilarNotes(memory: Notes): ([at: number, share: number] | null)[] {
  const positions = mapPositions(memory);
  const readTerms = memoize((note: NoteDocument) => new Set(listTerms(note)));
  const pairs: ([number, number] | null)[] = memory.notes.map(() => null);
  for (const [note, candidates] of listCandidates(memory)) {
    const at = positions.get(note) as number;
    for (const other of candidates) {
      const share = Number(similarity(readTerms(note), readTerms(other)).toFixed(2));
      if (share > (pairs[at]?.[1] ?? RELATED)) pairs[at] = [positions.get(other) as number, share];
    }
  }
  return pairs;
}

/** Returns, for each note in order, the note that is most like it, if any is much like it. */
export const findSimilarNotes = (memory: Notes): (SimilarNote | null)[] =>
  cachedFactOfAll(memory.notes, "similar", () => pairSimilarNotes(memory)).map(
    (pair) => pair && { name: (memory.notes[pair[0]] as NoteDocument).note.name, similarity: pair[1] },
  );
