import { uniqueBy } from "../../system/collections.ts";
import { clip } from "../../system/format.ts";
import { withoutWritten } from "./already-written.ts";
import { countSessions, findRepeatedInstructions, type Group } from "./groups.ts";
import { findHabits } from "./habits.ts";
import type { TypedMessage } from "./messages.ts";
import { choosePlacement, type Placement } from "./scope.ts";
import { type Statement, toStatements } from "./statements.ts";

interface Evidence {
  sessionId: string;
  uuid: string;
  text: string;
  at: string;
  project: string | null;
}

/** A standing instruction, which is one that applies beyond the current task, and that the user keeps giving. */
export interface Proposal extends Placement {
  text: string;
  /** The number of sessions in which it was given. */
  sessions: number;
  /** One message from each of the latest sessions, oldest first. */
  evidence: Evidence[];
}

const MAX_EVIDENCE = 10;
const MAX_QUOTE_CHARS = 300;

function selectEvidence(statements: Statement[]): Evidence[] {
  const latest = uniqueBy(statements, (one) => one.sessionId).sort((a, b) => a.time - b.time);
  return latest.slice(-MAX_EVIDENCE).map(({ sessionId, uuid, text, line, time, project }) => ({
    sessionId,
    uuid,
    text: line.length <= MAX_QUOTE_CHARS ? line : clip(text, MAX_QUOTE_CHARS),
    at: new Date(time).toISOString(),
    project,
  }));
}

/** Finds the instructions that apply to the project at `root`, whether or not they are written down. */
export function findCandidates(messages: TypedMessage[], root: string): Group[] {
  if (messages.length < 2) return [];
  const appliesHere = ({ statements }: Group): boolean =>
    statements[0]?.project === root || new Set(statements.map(({ project }) => project)).size > 1;
  const all = messages.flatMap((message) => toStatements(message, message.instructions));
  const ofProject = messages.filter(({ project }) => project === root);
  return [...findRepeatedInstructions(all), ...findHabits(ofProject, all)].filter(appliesHere);
}

/** Returns proposals, the most repeated first. `written` has each instruction file and note. */
export function propose(candidates: Group[], written: { text: string }[], checkout: string): Proposal[] {
  return withoutWritten(candidates, written)
    .map(({ text, statements }) => ({
      text,
      ...choosePlacement(statements, checkout),
      sessions: countSessions(statements),
      evidence: selectEvidence(statements),
    }))
    .sort((a, b) => b.sessions - a.sessions);
}
