// What the instruction files say, and which notes only say it again.

import { areCompatible, difference, summarizeTerms, type TermSummary } from "../../text/term-summary.ts";
import type { NoteDocument } from "../document.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { candidateFinder } from "./candidates.ts";
import { readSentences, type Sentence } from "./sentences.ts";

export interface InstructionSentence extends Sentence {
  summary: TermSummary;
}

export interface Coverage {
  path: string;
  line: number;
  /** The note adds nothing but its reasons. */
  isComplete: boolean;
}

const COVERED = 0.75;
const NARROWS = /\b(only|except|unless)\b/i;
const REASONS = /^[_*]*(why|how to apply|reason|related|see also)[_*]*:/i;

export const readInstructionSentences = memoize((subject: ProjectMemory): InstructionSentence[] =>
  subject.instructions
    .flatMap(readSentences)
    .map((sentence) => ({ ...sentence, summary: summarizeTerms(sentence.text) })),
);

/** What waits for some paths does not say it for the rest. */
const lookalikesOf = memoize((subject: ProjectMemory) =>
  candidateFinder(
    readInstructionSentences(subject).filter(({ document }) => document.file?.when === "start"),
    ({ summary: gist }) => gist,
  ),
);

function covers(said: TermSummary, wanted: TermSummary): boolean {
  const { size } = wanted.terms;
  if (said.terms.size > 4 * size || said.terms.size < COVERED * size) return false;
  const missing = difference(wanted.terms, said.terms);
  if (missing.length > (1 - COVERED) * size || missing.some((term) => wanted.exact.has(term))) return false;
  // One or two words are found in many a longer sentence.
  return (size > 2 || said.terms.size <= size + 1) && areCompatible(said, wanted);
}

export function findCoveringInstruction(subject: ProjectMemory, note: NoteDocument): Coverage | undefined {
  const find = ({ text }: Pick<Sentence, "text">): InstructionSentence | undefined => {
    const gist = summarizeTerms(text);
    return lookalikesOf(subject)(gist).find((one) => covers(one.summary, gist));
  };
  if (subject.instructions.length === 0) return undefined;
  const [first = { text: note.note.description }, ...rest] = readSentences(note);
  const found = find(first);
  if (!found) return undefined;
  const hasMore = note.lines.some(({ fence, text }) => fence !== undefined || text.startsWith("|"));
  const isNarrower = NARROWS.test(first.text) && !NARROWS.test(found.text);
  const wholly = !hasMore && !isNarrower && rest.every((one) => REASONS.test(one.passage) || find(one));
  return { path: found.document.path, line: found.line, isComplete: wholly };
}
