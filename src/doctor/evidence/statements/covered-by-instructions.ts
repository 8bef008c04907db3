// Finds notes that only repeat what an instruction file already says.

import { fingerprint } from "../../../changes/fingerprint.ts";
import { isCoveredBy } from "../../../learn/rules/compare.ts";
import { readPreference } from "../../../learn/rules/statements.ts";
import { topicOf } from "../../../learn/rules/vocabulary.ts";
import { cachedFact, identifyNotes } from "../../../notes/facts/cache.ts";
import { codeSpans } from "../../../text/code-spans.ts";
import {
  areCompatible,
  collectTerms,
  difference,
  summarizeTerms,
  type TermSummary,
} from "../../../text/term-summary.ts";
import type { NoteDocument } from "../../document.ts";
import { memoize, type ProjectMemory } from "../../project-memory.ts";
import { createCandidateFinder } from "./candidates.ts";
import { PROJECT_PART } from "./directives.ts";
import { isExplanation, readSentences, type Sentence } from "./sentences.ts";

export interface InstructionSentence extends Sentence {
  summary: TermSummary;
}

export interface Coverage {
  path: string;
  line: number;
  /** The note adds nothing to the instruction, apart from its reasons. */
  isComplete: boolean;
}

const MAX_MISSING = 0.25;
const USER_WANTS = /^(?:the )?user\b/i;
/** `learn` takes these for synonyms, but a note that says "master" where an instruction says "main" says something else. */
const DISTINCT_CHOICES = collectTerms("main master trunk float double print println printf crate gem");
const EXCEPTION_WORD = /\b(only|except|unless)\b/i;
const CONDITION =
  /\b(?:in|inside|under|on|for the|when|if|during)\b(?! (?:all|any|every)\b)([^,.;:()]{1,80}?)(?=\b(?:in|on|for|when)\b|[,.;:()]|$)/gi;
const NAMED_PART = /\S (?:service|package|app|module|crate|plugin|library|component|branch)$/i;
const HOW_TO_APPLY = /^[_*]*how to apply/i;

export const readInstructionSentences = memoize((memory: ProjectMemory): InstructionSentence[] =>
  memory.instructions
    .flatMap(readSentences)
    .map((sentence) => ({ ...sentence, summary: summarizeTerms(sentence.text) })),
);

/** Replaces synonyms by their topic, as `learn` does. */
const toTopics = (terms: Set<string>): Set<string> => new Set([...terms].map(topicOf));

const withTopics = ({ terms, negated, exact, text }: TermSummary): TermSummary => ({
  terms: toTopics(terms),
  negated: toTopics(negated),
  exact: toTopics(exact),
  text,
});

/** Only files that load at start count. Nested files and path rules are not always loaded. */
const instructionCandidates = memoize((memory: ProjectMemory) =>
  createCandidateFinder(
    readInstructionSentences(memory)
      .filter(({ document }) => document.file?.when === "start")
      .map((sentence) => ({ ...sentence, topics: withTopics(sentence.summary) })),
    ({ topics }) => topics.terms,
  ),
);

/** Whether the instruction has most of a claim's topics, and not many more. */
function hasMostOf(instruction: Set<string>, claim: Set<string>): boolean {
  // One or two terms occur in many longer sentences by chance.
  const maxSize = claim.size > 2 ? 4 * claim.size : claim.size + 1;
  return instruction.size <= maxSize && difference(claim, instruction).length <= MAX_MISSING * claim.size;
}

/** This is the comparison that `learn` makes. The other conditions are there because a covered note gets dropped. */
function covers(instruction: TermSummary, claim: TermSummary): boolean {
  if (difference(claim.exact, instruction.terms).length > 0) return false;
  const asked = readPreference(claim.text.replace(USER_WANTS, ""));
  return isCoveredBy(asked, readPreference(instruction.text)) && areCompatible(instruction, claim);
}

/** A synonym cannot stand for code, or for one of `DISTINCT_CHOICES`. */
function hasSameLiterals(instruction: TermSummary, claim: TermSummary): boolean {
  const code = collectTerms(codeSpans(claim.text).join(" "));
  return !difference(claim.terms, instruction.terms).some((term) => DISTINCT_CHOICES.has(term) || code.has(term));
}

/** Whether the instruction holds only in a place or a case that the note does not name, as with "in the frontend". */
function isLimited({ text, intro, heading }: InstructionSentence, note: string): boolean {
  const conditions = [text, intro.trimEnd().endsWith(":") ? intro : ""].flatMap((one) =>
    Array.from(one.matchAll(CONDITION), ([, words = ""]) => words),
  );
  const places = heading.split(/\s+/).filter((word) => /`|\/$/.test(word));
  const part = PROJECT_PART.exec(heading)?.[0] ?? (NAMED_PART.test(heading) ? heading : "");
  const topics = toTopics(collectTerms(note));
  return [...conditions, ...places, part].some((words) => {
    const limit = toTopics(collectTerms(words));
    return limit.size > 0 && difference(limit, topics).length === limit.size;
  });
}

/** Whether `text` has code, a number or a file name that the instruction lacks. */
function addsDetail(text: string, { passage }: InstructionSentence): boolean {
  const details = [...codeSpans(text), ...text.split(/\s+/).filter((word) => /\d|\w\w\.\w\w/.test(word))];
  return difference(collectTerms(details.join(" ")), collectTerms(passage)).length > 0;
}

function compareWithInstructions(memory: ProjectMemory, note: NoteDocument): Coverage | undefined {
  const find = ({ text }: Pick<Sentence, "text">): InstructionSentence | undefined => {
    const topics = toTopics(collectTerms(text));
    return instructionCandidates(memory)(topics).find((one) => {
      if (!hasMostOf(one.topics.terms, topics)) return false;
      const claim = summarizeTerms(text);
      return covers(one.topics, withTopics(claim)) && hasSameLiterals(one.summary, claim);
    });
  };
  const [first = { text: note.note.description }, ...rest] = readSentences(note);
  const found = find(first);
  if (!found) return undefined;
  const hasCodeOrTable = note.lines.some(({ fence, text }) => fence !== undefined || text.startsWith("|"));
  const isNarrower = EXCEPTION_WORD.test(first.text) && !EXCEPTION_WORD.test(found.text);
  const advice = rest.flatMap(({ text, passage }) => (HOW_TO_APPLY.test(passage) ? text : []));
  const isComplete =
    !hasCodeOrTable &&
    !isNarrower &&
    !isLimited(found, first.text) &&
    ![note.note.description, ...advice].some((text) => addsDetail(text, found)) &&
    rest.every((one) => isExplanation(one) || find(one));
  return { path: found.document.path, line: found.line, isComplete };
}

const identifyInstructions = memoize(({ instructions }: ProjectMemory) =>
  fingerprint(identifyNotes(instructions.filter(({ file }) => file.when === "start"))),
);

export const findCoveringInstruction = (memory: ProjectMemory, note: NoteDocument): Coverage | undefined =>
  memory.instructions.length === 0
    ? undefined
    : cachedFact(note, "coverage", () => compareWithInstructions(memory, note), identifyInstructions(memory));
