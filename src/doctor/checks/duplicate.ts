import { countLineEnds } from "../../markdown/lines.ts";
import { findEntryLink } from "../../notes/index/entries.ts";
import { clip, count } from "../../system/format.ts";
import type { Check, Problem } from "../check.ts";
import { isLoadedWhenever } from "../document.ts";
import {
  findCoveringInstruction,
  type InstructionSentence,
  readInstructionSentences,
} from "../evidence/covered-by-instructions.ts";
import { findDuplicateNotes } from "../evidence/duplicate-notes.ts";
import { readBlocks } from "../evidence/note-index.ts";
import type { ProjectMemory } from "../project-memory.ts";
import { isSilenced } from "../silence.ts";

const RULE = /\b(always|never|must|do not|don't|avoid)\b|^(use|prefer|run|keep|write)\b/i;
const MAX_COMPARED = 16;

/** Sections repeat their steps and labels on purpose, so a short or plain sentence counts only between files, or as a rule. */
function repeats(earlier: InstructionSentence, later: InstructionSentence): boolean {
  const [a, b] = [earlier.document, later.document];
  const isWhole = earlier.text === earlier.passage && later.text === later.passage;
  const isRule = RULE.test(later.text) && isWhole;
  if (later.summary.terms.size < (isRule ? 2 : isWhole ? 4 : 6)) return false;
  if (a === b) return isWhole && (earlier.heading === later.heading ? earlier.intro === later.intro : isRule);
  return isLoadedWhenever(a, b) || isLoadedWhenever(b, a);
}

/** One finding for each pair of files. */
function* repeatedStatements(subject: ProjectMemory): Generator<Problem> {
  const seen = new Map<string, InstructionSentence[]>();
  const pairs = new Map<string, { earlier: InstructionSentence; later: InstructionSentence; lines: Set<number> }>();
  for (const later of readInstructionSentences(subject).filter(({ text }) => !text.endsWith(":"))) {
    const key = [...[...later.summary.terms].sort(), "", ...later.summary.negated].join(" ");
    const alike = seen.get(key) ?? [];
    const earlier = alike.find((one) => repeats(one, later));
    if (!earlier) seen.set(key, [...alike, later].slice(-MAX_COMPARED));
    if (!earlier || isSilenced(subject, { code: "duplicate", path: later.document.path, line: later.line })) continue;
    const pair = `${earlier.document.path}\0${later.document.path}`;
    if (!pairs.get(pair)?.lines.add(later.line)) pairs.set(pair, { earlier, later, lines: new Set([later.line]) });
  }
  for (const { earlier, later, lines } of pairs.values()) {
    const target = earlier.document.path;
    const more = lines.size > 1 ? ` It repeats ${count(lines.size - 1, "more line")} of that file too.` : "";
    const message = `"${clip(later.text, 80)}" is said at ${target}:${earlier.line} already.${more} Copies cost context, and drift apart.`;
    yield { path: later.document.path, line: later.line, target, message, fix: "Keep one." };
  }
}

function* repeatedEntries(subject: ProjectMemory): Generator<Problem> {
  const listed = new Map<string, string>();
  for (const index of subject.indexes) {
    const { path } = index;
    let line = 1;
    for (const block of readBlocks(index)) {
      const link = findEntryLink(block);
      // A bare name that is no note's is one of the project's files, of which two lines may well speak.
      const target = link && (link.form !== "bare" || subject.documentsByPath.has(link.file)) ? link.file : undefined;
      // Links to different sections of one note are different entries.
      const key = `${target}${/^#[^)\]|]*/.exec(link?.around[1] ?? "")?.[0] ?? ""}`;
      const message = `${target} is listed at ${listed.get(key)} already, and the index has little room.`;
      if (target && listed.has(key)) yield { path, line, target, message, fix: "Keep one entry." };
      else listed.set(key, `${path}:${line}`);
      line += countLineEnds(block.text);
    }
  }
}

export default {
  code: "duplicate",
  severity: "warning",
  *find(subject) {
    yield* repeatedStatements(subject);
    yield* repeatedEntries(subject);
    for (const [first, ...twins] of findDuplicateNotes(subject)) {
      const message = `This note says the same as ${first?.path}. When one is updated, the other will mislead.`;
      for (const { path } of twins)
        yield { path, target: first?.path, message, fix: "`carryover review` merges them." };
    }
    for (const note of subject.notes) {
      const said = findCoveringInstruction(subject, note);
      const message = `${said?.path}:${said?.line} says this already, in every session.`;
      if (said?.isComplete)
        yield { path: note.path, target: said.path, message, fix: "`carryover review` drops the note." };
    }
  },
} satisfies Check;
