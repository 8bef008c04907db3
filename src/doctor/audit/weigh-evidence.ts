// Turns the evidence on a note into words. It can raise a doubt, but it never drops, merges or moves a note.
import path from "node:path";
import { countLineEnds } from "../../markdown/lines.ts";
import { cachedByText } from "../../system/collections.ts";
import { readTextOrEmpty } from "../../system/files.ts";
import { count, DAY, formatAge, listFirst, withCommas } from "../../system/format.ts";
import type { NoteDocument } from "../document.ts";
import { findReferences } from "../evidence/mentions/references.ts";
import { isIllustration } from "../evidence/mentions/stale-references.ts";
import type { DifferentValue } from "../evidence/statements/different-values.ts";
import { readOpening } from "../evidence/statements/sentences.ts";
import { isGlobal, memoize, type ProjectMemory } from "../project-memory.ts";
import { isSilenced } from "../silence.ts";
import type { CodeEvidence, FileChange } from "./code-evidence.ts";
import type { Judgement } from "./verdict.ts";

export interface NoteEvidence extends CodeEvidence {
  differentValues: DifferentValue[];
}

const MAX_UNCONFIRMED_AGE = 180 * DAY;
const MAX_LISTED = 3;
const MIN_REWRITTEN_LINES = 10;

const listSome = (names: string[]): string => listFirst(names, MAX_LISTED);

function describeChanges(changes: FileChange[]): string {
  const changed = changes.filter(({ commits }) => commits > 0).sort((a, b) => b.deleted - a.deleted);
  const parts = changed.map(
    (one) =>
      `${one.path} (${count(one.commits, "commit")}, +${withCommas(one.added)} -${withCommas(one.deleted)} lines)`,
  );
  return changed.length > 0
    ? `Changed since it was written: ${listSome(parts)}.`
    : "No later commit changed its files.";
}

const lineCounter = memoize((_: ProjectMemory) => cachedByText((file) => countLineEnds(readTextOrEmpty(file))));

/** A note about a file is in doubt once commits have replaced as many lines as the file had, unless a symbol confirms it. */
function findRewritten(memory: ProjectMemory, note: NoteDocument, { symbols, changes }: CodeEvidence): FileChange[] {
  if (["user", "feedback"].includes(note.note.type ?? "") || symbols.some(({ status }) => status === "found"))
    return [];
  return (changes ?? []).filter(
    ({ path: file, added, deleted }) =>
      deleted >= MIN_REWRITTEN_LINES &&
      `${note.note.description} ${readOpening(note).text}`.includes(path.basename(file)) &&
      deleted >= 0.8 * (lineCounter(memory)(file) - added + deleted),
  );
}

function listDoubts(memory: ProjectMemory, note: NoteDocument, evidence: NoteEvidence): string[] {
  const unlessSilenced = <T>(code: string, items: T[]): T[] =>
    items.length > 0 && isSilenced(memory, { code, path: note.path }) ? [] : items;
  const gone = evidence.symbols
    .filter(({ status }) => status === "gone")
    .map(
      ({ name, removedIn, file }) =>
        `${name} (${removedIn ? `removed in commit ${removedIn}` : `said to be in ${file}`})`,
    );
  const values = unlessSilenced("contradiction", evidence.differentValues);
  const others = values.map(({ other, otherValue }) => `${other}.md says ${otherValue}`);
  const rewritten = findRewritten(memory, note, evidence);
  const doubts: string[] = [];
  if (gone.length > 0) doubts.push(`Not in the code: ${listSome(gone)}.`);
  if (values[0]) doubts.push(`It says ${values[0].value}, but ${others.join(", and ")}.`);
  if (rewritten.length > 0) doubts.push(`Its subject was mostly rewritten. ${describeChanges(rewritten)}`);
  return doubts;
}

/** Returns a note's final verdict. A drop, merge or move stands. Otherwise the evidence adds doubts, or confirms it. */
export function weighEvidence(
  memory: ProjectMemory,
  document: NoteDocument,
  evidence: NoteEvidence,
  objection?: Judgement,
): Judgement {
  if (objection && (objection.verdict !== "CHECK" || objection.move)) return objection;
  const { note } = document;
  const doubts = listDoubts(memory, document, evidence);
  if (objection) doubts.unshift(objection.reason);
  if (!note.description && document.lines.length === 0) doubts.push("It has no text.");
  if (doubts.length > 0) return { verdict: "CHECK", reason: doubts.join(" ") };

  const named = (status: string) => evidence.symbols.flatMap((one) => (one.status === status ? one.name : []));
  const references = findReferences(memory, document);
  const found = [...references.flatMap((one) => (one.found ? one.name : [])), ...named("found")];
  const unknown = [
    ...references.flatMap((one) => (isIllustration(memory, document, one) ? one.name : [])),
    ...named("unknown"),
  ];
  const isOld = note.type === "project" && Date.now() - Date.parse(note.modified) > MAX_UNCONFIRMED_AGE;
  if (found.length === 0 && isOld && !isGlobal(memory)) {
    const reason = `It was written ${formatAge(note.modified)}, and names nothing in the project that could confirm it.`;
    return { verdict: "CHECK", reason };
  }

  const { changes } = evidence;
  const unchecked = [
    unknown.length > 0 ? `${listSome(unknown)} (not found, but not known to be gone)` : [],
    changes ? [] : "changes to its files (git could not list them)",
  ].flat();
  const nothing = isGlobal(memory)
    ? "a global note is not compared with code"
    : "it names nothing that can be looked up";
  const facts = [
    found.length > 0 ? `Still in the project: ${listSome(found)}.` : [],
    changes?.length ? describeChanges(changes) : [],
    unchecked.length > 0 ? `Not checked: ${unchecked.join("; ")}.` : [],
  ].flat();
  return { verdict: "KEEP", reason: facts.join(" ") || `Not checked: ${nothing}.` };
}
