// Finds the objection to one note, from the same evidence that the doctor's checks use.
import { formatAge, shellQuote } from "../../system/format.ts";
import { withoutCodeSpans } from "../../text/code-spans.ts";
import type { NoteDocument } from "../document.ts";
import { hasNeverExisted } from "../evidence/checkout/deleted-paths.ts";
import { findOtherProject } from "../evidence/mentions/other-project.ts";
import { findReferences } from "../evidence/mentions/references.ts";
import { isIllustration, isSubject } from "../evidence/mentions/stale-references.ts";
import { findContradictions } from "../evidence/statements/contradictions.ts";
import { findCoveringInstruction } from "../evidence/statements/covered-by-instructions.ts";
import { findExpiry } from "../evidence/statements/expiry.ts";
import { readOpening } from "../evidence/statements/sentences.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { isSilenced } from "../silence.ts";

export interface Judgement {
  verdict: "KEEP" | "MERGE" | "DROP" | "CHECK";
  reason: string;
  /** For MERGE, the name of the note that says the same. */
  twin?: string;
  /** For CHECK, the folder of the other project that the note seems to be about. */
  move?: string;
}

type Judge = (memory: ProjectMemory, note: NoteDocument) => Judgement | undefined;

const check = (reason: string): Judgement => ({ verdict: "CHECK", reason });
const drop = (reason: string): Judgement => ({ verdict: "DROP", reason });

const judgeSecrets: Judge = (memory, { path, secrets }) => {
  const secret = secrets.find(({ line }) => !isSilenced(memory, { code: "secret", path, line }));
  return secret && check(`Line ${secret.line} contains a secret (${secret.kind}). Revoke it and remove it.`);
};

function judgeProject(memory: ProjectMemory, note: NoteDocument, hasOtherProblem: boolean): Judgement | undefined {
  const { reason, dir } = findOtherProject(memory, note, hasOtherProblem) ?? {};
  if (!reason) return undefined;
  const doubt = `It may be about another project: it ${reason}.`;
  // A subagent's folder and a store have no counterpart in another project.
  if (!memory.folder?.project) return check(doubt);
  const command = `carryover move ${shellQuote(note.note.name)} --project ${dir ? shellQuote(dir) : "DIR"}`;
  const judgement = check(`${doubt} If so, run \`${command}\`.`);
  return dir ? { ...judgement, move: dir } : judgement;
}

const judgeRedundancy: Judge = (memory, note) => {
  const coverage = findCoveringInstruction(memory, note);
  if (!coverage || isSilenced(memory, { code: "duplicate", path: note.path })) return undefined;
  const place = `${coverage.path}:${coverage.line}`;
  return coverage.isComplete
    ? drop(`${place} already says this.`)
    : check(`${place} already covers the note's main point, but perhaps not all of it.`);
};

/** The note may place what it names somewhere else than in this checkout, or in the future. */
const NOT_HERE_OR_YET =
  /\b(?:on|in) (?:the |my |an? )?(?:\S+ ){0,2}(?:branch|server|host|machine|container|checkout|worktree|PR)\b|\b(?:next step|to ?do|plan)\b/i;

const judgeReferences: Judge = (memory, note) => {
  const references = findReferences(memory, note).filter((one) => !isIllustration(memory, note, one));
  const gone = references.filter(
    ({ found, kind, line }) => !found && !isSilenced(memory, { code: `stale-${kind}`, path: note.path, line }),
  );
  if (gone.length === 0) return undefined;
  const names = gone.slice(0, 3).map(({ name, suggestion }) => (suggestion ? `${name} (now ${suggestion}?)` : name));
  const fact = `${names.join(", ")} ${gone.length === 1 ? "is" : "are"} not in this project`;
  const opening = readOpening(note);
  const isMainTopic = gone.some(({ name }) => isSubject(note, name));
  const mayBeElsewhere = (): boolean =>
    NOT_HERE_OR_YET.test(withoutCodeSpans(opening.text ?? "")) ||
    gone.some(({ kind, name }) => kind === "path" && hasNeverExisted(memory, name.replace(/[:#].*/, "")));
  const isSure = gone.length === references.length && gone.every((one) => !one.suggestion && !one.hasUnknownRoot);
  // A long note, or one about the user, stays useful after a file that it names is gone.
  const saysMore = opening.sentences > 6 || note.note.type === "user";
  return isMainTopic && isSure && !saysMore && !mayBeElsewhere()
    ? drop(`The note's subject is gone: ${fact}.`)
    : check(`${fact}. The rest of the note may still be true.`);
};

const judgeExpiry: Judge = (_, note) => {
  const { kind, quote } = findExpiry(note) ?? {};
  if (kind === "over") return drop(`It applied until ${quote}, which has passed.`);
  if (kind === "partly-over")
    return check(`Its end date, ${quote}, has passed. The rest of the note may still be true.`);
  if (kind === "due") return check(`It mentions ${quote} as a future date, but that date has passed.`);
  return kind && check(`It says "${quote}", and was written ${formatAge(note.note.modified)}.`);
};

const mapContradictions = memoize(
  (memory: ProjectMemory) =>
    new Map(findContradictions(memory).flatMap(([a, b]) => [[a.document, b] as const, [b.document, a] as const])),
);

const judgeContradictions: Judge = (memory, note) => {
  const other = mapContradictions(memory).get(note);
  return other && check(`It contradicts ${other.document.path}:${other.line}.`);
};

const JUDGES = [judgeRedundancy, judgeReferences, judgeExpiry, judgeContradictions];

/** Returns the most serious objection to a note. A note that may be about another project is never dropped. */
export function findObjection(memory: ProjectMemory, note: NoteDocument): Judgement | undefined {
  const objections = JUDGES.map((judge) => judge(memory, note)).filter((one) => one !== undefined);
  const objection = objections.find(({ verdict }) => verdict === "DROP") ?? objections[0];
  return judgeSecrets(memory, note) ?? judgeProject(memory, note, objection !== undefined) ?? objection;
}
