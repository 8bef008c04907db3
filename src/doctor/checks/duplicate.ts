import { countLineEnds } from "../../markdown/lines.ts";
import { findEntryLink } from "../../notes/index/entries.ts";
import { groupBy } from "../../system/collections.ts";
import { clip, count } from "../../system/format.ts";
import { differInDirection } from "../../text/direction.ts";
import type { Check, Problem } from "../check.ts";
import { isLoadedWhenever } from "../document.ts";
import { readBlocks } from "../evidence/files/links.ts";
import {
  findCoveringInstruction,
  type InstructionSentence,
  readInstructionSentences,
} from "../evidence/statements/covered-by-instructions.ts";
import { findDuplicateNotes } from "../evidence/statements/duplicate-notes.ts";
import type { ProjectMemory } from "../project-memory.ts";
import { isSilenced } from "../silence.ts";

const RULE = /\b(always|never|must|do not|don't|avoid)\b|^(use|prefer|run|keep|write)\b/i;
/** Such a sentence is about something else in each file that has it. */
const ABOUT_OWN_PLACE = /\bthis (?:file|document|folder|directory|package|module|crate)\b/i;
const MAX_EARLIER_SENTENCES = 16;

/** A label, a cross-reference, or a path or command on its own takes its meaning from the text around it. */
const isStatement = (text: string): boolean =>
  !text.endsWith(":") && !/^`[^`]*`\.?$|^(?:see(?: also)?|refs?|references?):? [`[]/i.test(text);

/** Items under two items of a list are about two things. */
const haveDifferentParents = (a: InstructionSentence, b: InstructionSentence): boolean =>
  a.parent !== b.parent && Boolean(a.parent && b.parent);

/** Sections repeat steps and labels on purpose, so in one file a repeat counts only in the same list or as a rule. */
function repeats(earlier: InstructionSentence, later: InstructionSentence): boolean {
  const [a, b] = [earlier.document, later.document];
  const isWholePassage = earlier.text === earlier.passage && later.text === later.passage;
  const isRule = RULE.test(later.text) && isWholePassage;
  if (later.summary.terms.size < (isRule ? 2 : isWholePassage ? 4 : 6)) return false;
  if (a === b && haveDifferentParents(earlier, later)) return false;
  if (a === b)
    return (
      isWholePassage &&
      (earlier.heading === later.heading ? earlier.intro === later.intro : isRule && !/^run\b/i.test(later.text))
    );
  return !ABOUT_OWN_PLACE.test(later.text) && (isLoadedWhenever(a, b) || isLoadedWhenever(b, a));
}

interface Repeat {
  earlier: InstructionSentence;
  later: InstructionSentence;
}

function* findRepeats(memory: ProjectMemory): Generator<Repeat> {
  const seen = new Map<string, InstructionSentence[]>();
  for (const later of readInstructionSentences(memory).filter(({ text }) => isStatement(text))) {
    const key = [...[...later.summary.terms].sort(), "", ...later.summary.negated].join(" ");
    const alike = seen.get(key) ?? [];
    const earlier = alike.find((one) => repeats(one, later) && !differInDirection(one.text, later.text));
    if (earlier) yield { earlier, later };
    else seen.set(key, [...alike, later].slice(-MAX_EARLIER_SENTENCES));
  }
}

/** Two sections of one file that share several rules are parallel on purpose, such as one for each platform. */
function dropParallelSections(found: Repeat[]): Repeat[] {
  const sectionsOf = ({ earlier, later }: Repeat): string =>
    [later.document.path, earlier.heading, later.heading].join("\0");
  const crossing = found.filter(
    ({ earlier, later }) => earlier.document === later.document && earlier.heading !== later.heading,
  );
  const parallel = new Set([...groupBy(crossing, sectionsOf).values()].filter(({ length }) => length > 1).flat());
  return found.filter((repeat) => !parallel.has(repeat));
}

/** Reports one problem for each pair of files. */
function* findRepeatedSentences(memory: ProjectMemory): Generator<Problem> {
  const pairs = new Map<string, Repeat & { lines: Set<number> }>();
  for (const { earlier, later } of dropParallelSections([...findRepeats(memory)])) {
    if (isSilenced(memory, { code: "duplicate", path: later.document.path, line: later.line })) continue;
    const pair = `${earlier.document.path}\0${later.document.path}`;
    if (!pairs.get(pair)?.lines.add(later.line)) pairs.set(pair, { earlier, later, lines: new Set([later.line]) });
  }
  for (const { earlier, later, lines } of pairs.values()) {
    const target = earlier.document.path;
    const more = lines.size > 1 ? ` It repeats ${count(lines.size - 1, "more line")} of that file too.` : "";
    const message = `"${clip(later.text, 80)}" already appears at ${target}:${earlier.line}.${more} Copies waste context and drift apart.`;
    yield { path: later.document.path, line: later.line, target, message, fix: "Remove one of the copies." };
  }
}

function* findRepeatedEntries(memory: ProjectMemory): Generator<Problem> {
  const listed = new Map<string, string>();
  for (const index of memory.indexes) {
    const { path } = index;
    let line = 1;
    for (const block of readBlocks(index)) {
      const link = findEntryLink(block);
      // A bare name that is not a note is a project file, and two lines may well mention the same one.
      const target = link && (link.form !== "bare" || memory.documentsByPath.has(link.file)) ? link.file : undefined;
      // Links to different sections of one note are different entries.
      const key = `${target}${/^#[^)\]|]*/.exec(link?.around[1] ?? "")?.[0] ?? ""}`;
      const message = `${target} is already listed at ${listed.get(key)}. A second entry wastes space in the index.`;
      if (target && listed.has(key)) yield { path, line, target, message, fix: "Remove one of the entries." };
      else listed.set(key, `${path}:${line}`);
      line += countLineEnds(block.text);
    }
  }
}

export default {
  code: "duplicate",
  severity: "warning",
  *find(memory) {
    yield* findRepeatedSentences(memory);
    yield* findRepeatedEntries(memory);
    for (const [first, ...duplicates] of findDuplicateNotes(memory)) {
      const message = `This note says the same as ${first?.path}. If one is updated, the other will be out of date.`;
      for (const { path } of duplicates)
        yield { path, target: first?.path, message, fix: "Run `carryover review` to merge them." };
    }
    for (const note of memory.notes) {
      const coverage = findCoveringInstruction(memory, note);
      const message = `${coverage?.path}:${coverage?.line} already says this, and loads in every session.`;
      if (coverage?.isComplete)
        yield { path: note.path, target: coverage.path, message, fix: "Run `carryover review` to drop the note." };
    }
  },
} satisfies Check;
