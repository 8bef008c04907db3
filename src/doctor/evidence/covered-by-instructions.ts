// Finds notes that only repeat what an instruction file already says.
import { areCompatible, difference, summarizeTerms, type TermSummary } from "../../text/term-summary.ts";
import type { NoteDocument } from "../document.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { createCandidateFinder } from "./candidates.ts";
import { readSentences, type Sentence } from "./sentences.ts";

export interface InstructionSentence extends Sentence {
  summary: TermSummary;
}

export interface Coverage {
  path: string;
  line: number;
  /** The note adds nothing to the instruction, apart from its reasons. */
  isComplete: boolean;
}

const MIN_COVERAGE = 0.75;
const EXCEPTION_WORD = /\b(only|except|unless)\b/i;
const REASON_LABEL = /^[_*]*(why|how to apply|reason|related|see also)[_*]*:/i;

export const readInstructionSentences = memoize((memory: ProjectMemory): InstructionSentence[] =>
  memory.instructions
    .flatMap(readSentences)
    .map((sentence) => ({ ...sentence, summary: summarizeTerms(sentence.text) })),
);

/** Only files that load at start count. Nested files and path rules are not always loaded. */
const instructionCandidates = memoize((memory: ProjectMemory) =>
  createCandidateFinder(
    readInstructionSentences(memory).filter(({ document }) => document.file?.when === "start"),
    ({ summary }) => summary,
  ),
);

function covers(instruction: TermSummary, claim: TermSummary): boolean {
  const { size } = claim.terms;
  if (instruction.terms.size > 4 * size || instruction.terms.size < MIN_COVERAGE * size) return false;
  const missing = difference(claim.terms, instruction.terms);
  if (missing.length > (1 - MIN_COVERAGE) * size || missing.some((term) => claim.exact.has(term))) return false;
  // One or two terms occur in many longer sentences by chance.
  return (size > 2 || instruction.terms.size <= size + 1) && areCompatible(instruction, claim);
}

export function findCoveringInstruction(memory: ProjectMemory, note: NoteDocument): Coverage | undefined {
  const find = ({ text }: Pick<Sentence, "text">): InstructionSentence | undefined => {
    const summary = summarizeTerms(text);
    return instructionCandidates(memory)(summary).find((one) => covers(one.summary, summary));
  };
  if (memory.instructions.length === 0) return undefined;
  const [first = { text: note.note.description }, ...rest] = readSentences(note);
  const found = find(first);
  if (!found) return undefined;
  const hasCodeOrTable = note.lines.some(({ fence, text }) => fence !== undefined || text.startsWith("|"));
  const isNarrower = EXCEPTION_WORD.test(first.text) && !EXCEPTION_WORD.test(found.text);
  const isComplete = !hasCodeOrTable && !isNarrower && rest.every((one) => REASON_LABEL.test(one.passage) || find(one));
  return { path: found.document.path, line: found.line, isComplete };
}
