// One note's verdict, from the evidence that the doctor's checks use.
import { age, count, DAY, shellWord } from "../../system/words.ts";
import type { NoteDocument } from "../document.ts";
import { conflictsOf } from "../evidence/conflicts.ts";
import { elsewhereOf } from "../evidence/elsewhere.ts";
import { referencesOf } from "../evidence/references.ts";
import { saidOf } from "../evidence/said.ts";
import { sentencesOf } from "../evidence/sentences.ts";
import { expiryOf } from "../evidence/time.ts";
import { isSilenced } from "../silence.ts";
import { type Subject, shared } from "../subject.ts";

export interface Judgement {
  verdict: "KEEP" | "MERGE" | "DROP" | "CHECK";
  reason: string;
  /** With MERGE: the note that says the same. */
  twin?: string;
  /** With CHECK: the folder of the project that it seems to be about. */
  move?: string;
}

type Judge = (subject: Subject, note: NoteDocument) => Judgement | undefined;

const LONG_AGO = 180 * DAY;

const check = (reason: string): Judgement => ({ verdict: "CHECK", reason });
const drop = (reason: string): Judgement => ({ verdict: "DROP", reason });

const bySecret: Judge = (subject, { path, secrets }) => {
  const secret = secrets.find(({ line }) => !isSilenced(subject, { code: "secret", path, line }));
  return secret && check(`Line ${secret.line} holds a secret (${secret.kind}). Revoke it and take it out.`);
};

function byProject(subject: Subject, note: NoteDocument, inDoubt: boolean): Judgement | undefined {
  const { sign, dir } = elsewhereOf(subject, note, inDoubt) ?? {};
  if (!sign) return undefined;
  const command = `carryover move ${shellWord(note.note.name)} --project ${dir ? shellWord(dir) : "DIR"}`;
  return { ...check(`It may be about another project: it ${sign}. If so, \`${command}\`.`), ...(dir && { move: dir }) };
}

const byInstructions: Judge = (subject, note) => {
  const said = saidOf(subject, note);
  if (!said || isSilenced(subject, { code: "duplicate", path: note.path })) return undefined;
  const place = `${said.path}:${said.line}`;
  return said.wholly
    ? drop(`${place} says it already.`)
    : check(`${place} says its main point already, but not the rest.`);
};

const byReferences: Judge = (subject, note) => {
  const references = referencesOf(subject, note);
  const gone = references.filter(
    ({ found, kind, line }) => !found && !isSilenced(subject, { code: `stale-${kind}`, path: note.path, line }),
  );
  if (gone.length === 0) return undefined;
  const names = gone.slice(0, 3).map(({ name, perhaps }) => (perhaps ? `${name} (now ${perhaps}?)` : name));
  const fact = `${names.join(", ")} ${gone.length === 1 ? "is" : "are"} not in this project`;
  const [first, ...rest] = sentencesOf(note);
  const isItsSubject = gone.some(
    ({ name }) => (first?.text ?? name).includes(name) || note.note.description.includes(name),
  );
  const isSure = gone.length === references.length && gone.every(({ perhaps, rootless }) => !perhaps && !rootless);
  // A long note, or one about the user, outlives a file that it names.
  const saysMore = rest.length > 5 || note.note.type === "user";
  return isItsSubject && isSure && !saysMore
    ? drop(`What it is about is gone: ${fact}.`)
    : check(`${fact}. The rest may still hold.`);
};

const byTime: Judge = (_, note) => {
  const { kind, quote } = expiryOf(note) ?? {};
  if (kind === "over") return drop(`It held until ${quote}, which is past.`);
  if (kind === "due") return check(`It looks ahead to ${quote}, which is past.`);
  return kind && check(`It says "${quote}", and was written ${age(note.note.modified)}.`);
};

const opponentsOf = shared(
  (subject: Subject) =>
    new Map(conflictsOf(subject).flatMap(([a, b]) => [[a.document, b] as const, [b.document, a] as const])),
);

const byConflict: Judge = (subject, note) => {
  const other = opponentsOf(subject).get(note);
  return other && check(`It goes against ${other.document.path}:${other.line}.`);
};

const JUDGES = [byInstructions, byReferences, byTime, byConflict];

/** The weightiest thing that speaks against a note. One that may be about another project is never dropped. */
export function doubtAbout(subject: Subject, note: NoteDocument): Judgement | undefined {
  const doubts = JUDGES.flatMap((judge) => judge(subject, note) ?? []);
  const doubt = doubts.find(({ verdict }) => verdict === "DROP") ?? doubts[0];
  return bySecret(subject, note) ?? byProject(subject, note, doubt !== undefined) ?? doubt;
}

/** The verdict on a note that nothing speaks against. */
export function otherwise(subject: Subject, document: NoteDocument): Judgement {
  const { note, lines } = document;
  const found = referencesOf(subject, document).filter((reference) => reference.found);
  if (lines.length === 0 && !note.description) return check("It has no text.");
  if (found.length === 0 && note.type === "project" && Date.now() - Date.parse(note.modified) > LONG_AGO)
    return check(`It was written ${age(note.modified)}, and names nothing that could confirm it.`);
  const more = found.length > 1 ? ` and ${count(found.length - 1, "more name")} in it are` : " is";
  const there = found[0] ? `${found[0].name}${more} still here, and nothing` : "Nothing";
  return { verdict: "KEEP", reason: `${there} else in memory repeats or contradicts it.` };
}
