// One note's verdict, from the evidence that the doctor's checks use.
import { count, DAY, formatAge, shellQuote } from "../../system/format.ts";
import type { NoteDocument } from "../document.ts";
import { findContradictions } from "../evidence/contradictions.ts";
import { findCoveringInstruction } from "../evidence/covered-by-instructions.ts";
import { findExpiry } from "../evidence/expiry.ts";
import { findOtherProject } from "../evidence/other-project.ts";
import { findReferences } from "../evidence/references.ts";
import { readSentences } from "../evidence/sentences.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { isSilenced } from "../silence.ts";

export interface Judgement {
  verdict: "KEEP" | "MERGE" | "DROP" | "CHECK";
  reason: string;
  /** With MERGE: the note that says the same. */
  twin?: string;
  /** With CHECK: the folder of the project that it seems to be about. */
  move?: string;
}

type Judge = (subject: ProjectMemory, note: NoteDocument) => Judgement | undefined;

const LONG_AGO = 180 * DAY;

const check = (reason: string): Judgement => ({ verdict: "CHECK", reason });
const drop = (reason: string): Judgement => ({ verdict: "DROP", reason });

const bySecret: Judge = (subject, { path, secrets }) => {
  const secret = secrets.find(({ line }) => !isSilenced(subject, { code: "secret", path, line }));
  return secret && check(`Line ${secret.line} holds a secret (${secret.kind}). Revoke it and take it out.`);
};

function byProject(subject: ProjectMemory, note: NoteDocument, inDoubt: boolean): Judgement | undefined {
  const { reason: sign, dir } = findOtherProject(subject, note, inDoubt) ?? {};
  if (!sign) return undefined;
  const command = `carryover move ${shellQuote(note.note.name)} --project ${dir ? shellQuote(dir) : "DIR"}`;
  return { ...check(`It may be about another project: it ${sign}. If so, \`${command}\`.`), ...(dir && { move: dir }) };
}

const byInstructions: Judge = (subject, note) => {
  const said = findCoveringInstruction(subject, note);
  if (!said || isSilenced(subject, { code: "duplicate", path: note.path })) return undefined;
  const place = `${said.path}:${said.line}`;
  return said.isComplete
    ? drop(`${place} says it already.`)
    : check(`${place} says its main point already, but not the rest.`);
};

const byReferences: Judge = (subject, note) => {
  const references = findReferences(subject, note);
  const gone = references.filter(
    ({ found, kind, line }) => !found && !isSilenced(subject, { code: `stale-${kind}`, path: note.path, line }),
  );
  if (gone.length === 0) return undefined;
  const names = gone.slice(0, 3).map(({ name, suggestion: perhaps }) => (perhaps ? `${name} (now ${perhaps}?)` : name));
  const fact = `${names.join(", ")} ${gone.length === 1 ? "is" : "are"} not in this project`;
  const [first, ...rest] = readSentences(note);
  const isItsSubject = gone.some(
    ({ name }) => (first?.text ?? name).includes(name) || note.note.description.includes(name),
  );
  const isSure =
    gone.length === references.length &&
    gone.every(({ suggestion: perhaps, hasUnknownRoot: rootless }) => !perhaps && !rootless);
  // A long note, or one about the user, outlives a file that it names.
  const saysMore = rest.length > 5 || note.note.type === "user";
  return isItsSubject && isSure && !saysMore
    ? drop(`What it is about is gone: ${fact}.`)
    : check(`${fact}. The rest may still hold.`);
};

const byTime: Judge = (_, note) => {
  const { kind, quote } = findExpiry(note) ?? {};
  if (kind === "over") return drop(`It held until ${quote}, which is past.`);
  if (kind === "due") return check(`It looks ahead to ${quote}, which is past.`);
  return kind && check(`It says "${quote}", and was written ${formatAge(note.note.modified)}.`);
};

const opponentsOf = memoize(
  (subject: ProjectMemory) =>
    new Map(findContradictions(subject).flatMap(([a, b]) => [[a.document, b] as const, [b.document, a] as const])),
);

const byConflict: Judge = (subject, note) => {
  const other = opponentsOf(subject).get(note);
  return other && check(`It goes against ${other.document.path}:${other.line}.`);
};

const JUDGES = [byInstructions, byReferences, byTime, byConflict];

/** The weightiest thing that speaks against a note. One that may be about another project is never dropped. */
export function findObjection(subject: ProjectMemory, note: NoteDocument): Judgement | undefined {
  const doubts = JUDGES.flatMap((judge) => judge(subject, note) ?? []);
  const doubt = doubts.find(({ verdict }) => verdict === "DROP") ?? doubts[0];
  return bySecret(subject, note) ?? byProject(subject, note, doubt !== undefined) ?? doubt;
}

/** The verdict on a note that nothing speaks against. */
export function defaultVerdict(subject: ProjectMemory, document: NoteDocument): Judgement {
  const { note, lines } = document;
  const found = findReferences(subject, document).filter((reference) => reference.found);
  if (lines.length === 0 && !note.description) return check("It has no text.");
  if (found.length === 0 && note.type === "project" && Date.now() - Date.parse(note.modified) > LONG_AGO)
    return check(`It was written ${formatAge(note.modified)}, and names nothing that could confirm it.`);
  const more = found.length > 1 ? ` and ${count(found.length - 1, "more name")} in it are` : " is";
  const there = found[0] ? `${found[0].name}${more} still here, and nothing` : "Nothing";
  return { verdict: "KEEP", reason: `${there} else in memory repeats or contradicts it.` };
}
