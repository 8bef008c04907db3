// Finds notes that give different values for the same thing.

import { extractTopics, isSpecific } from "../../../learn/rules/vocabulary.ts";
import { cachedFact } from "../../../notes/facts/cache.ts";
import { groupBy } from "../../../system/collections.ts";
import type { NoteDocument } from "../../document.ts";
import { memoize, type ProjectMemory } from "../../project-memory.ts";
import { findOtherProject } from "../mentions/other-project.ts";
import { readHeadlineCounts, readStatedValues, type StatedValue } from "./stated-values.ts";

export interface DifferentValue {
  /** What this note says. */
  value: string;
  /** The name of the other note, and what it says. */
  other: string;
  otherValue: string;
}

interface Claim extends StatedValue {
  note: NoteDocument;
}

const MAX_VALUES_IN_NOTE = 100;
const MAX_COMPARED = 30;
const MAX_REPORTED = 3;
const MIN_SHARED_TOPICS = 3;

const readTopics = memoize(({ note }: NoteDocument) => new Set(extractTopics(note.description).filter(isSpecific)));

/** Many notes count tests or files. Two count the same ones only if both are about that count, and in the same terms. */
function countTheSame(a: Claim, b: Claim): boolean {
  const isAboutCount = ({ note }: Claim): boolean => /\b(?:counts?|total|number of)\b/i.test(note.note.description);
  const other = readTopics(b.note);
  const shared = [...readTopics(a.note)].filter((topic) => other.has(topic) && topic !== a.subject);
  return isAboutCount(a) && isAboutCount(b) && shared.length >= MIN_SHARED_TOPICS;
}

/** "20" and "20.11" may be one version. */
const agree = (a: string, b: string): boolean => `${a}.`.startsWith(`${b}.`) || `${b}.`.startsWith(`${a}.`);

export function findDifferentValues(memory: ProjectMemory): Map<NoteDocument, DifferentValue[]> {
  const found = new Map<NoteDocument, DifferentValue[]>();
  const isOwn = memoize((note: NoteDocument) => !findOtherProject(memory, note, false));

  function compare(read: (note: NoteDocument) => StatedValue[], haveOneSubject: (a: Claim, b: Claim) => boolean) {
    const claims = memory.notes.flatMap((note) =>
      read(note)
        .slice(0, MAX_VALUES_IN_NOTE)
        .map((one) => ({ ...one, note })),
    );
    for (const group of groupBy(claims, ({ subject }) => subject).values()) {
      const byNote = groupBy(group, ({ note }) => note.path);
      const states = ({ note }: Claim, { value }: Claim) =>
        byNote.get(note.path)?.some((one) => agree(one.value, value));
      // One claim for each value comes first, so that many notes that agree cannot hide one that does not.
      const firsts = [...groupBy(group, ({ value }) => value).values()].map(([first]) => first);
      const others = [...new Set([...firsts, ...group])].slice(0, MAX_COMPARED);
      for (const claim of group) {
        const known = found.get(claim.note) ?? [];
        for (const other of others) {
          const { name } = other.note.note;
          if (known.length >= MAX_REPORTED || known.some((one) => one.other === name)) continue;
          if (states(claim, other) || states(other, claim) || !haveOneSubject(claim, other)) continue;
          if (!isOwn(claim.note) || !isOwn(other.note)) continue;
          known.push({ value: claim.quote, other: name, otherValue: other.quote });
          found.set(claim.note, known);
        }
      }
    }
  }
  compare(
    (note) => cachedFact(note, "values", () => readStatedValues(note)),
    () => true,
  );
  compare((note) => cachedFact(note, "counts", () => readHeadlineCounts(note)), countTheSame);
  return found;
}
