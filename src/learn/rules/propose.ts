import { clip } from "../../system/format.ts";
import { alreadyWrittenTest } from "./already-written.ts";
import { topicWeights } from "./compare.ts";
import { STRENGTH } from "./cues.ts";
import { findSharedTopics, groupStatements } from "./groups.ts";
import { composeProposalText } from "./proposal-text.ts";
import { choosePlacement, type Placement } from "./scope.ts";
import type { Statement } from "./statements.ts";
import { baseWeight } from "./vocabulary.ts";

interface Evidence {
  sessionId: string;
  uuid: string;
  text: string;
  at: string;
  project: string | null;
}

/** A standing instruction that the user keeps giving. */
export interface Proposal extends Placement {
  text: string;
  /** In how many sessions it was given. */
  sessions: number;
  /** Oldest first: one message from each of the latest sessions. */
  evidence: Evidence[];
}

const MAX_EVIDENCE = 10;
const PRESCRIBES = /\b(?:use|prefer|only|instead|must|keep|we|our|belongs?|go(?:es)?)\b|不要|ないで|하지/i;

const countOf = (group: Statement[], key: "sessionId" | "project"): number =>
  new Set(group.map((one) => one[key])).size;

/** Whether another session has much the same words, however mildly they are put. */
function repeats(one: Statement, other: Statement): boolean {
  if (one.sessionId === other.sessionId) return false;
  return [...one.terms].filter((topic) => baseWeight(topic) === 1 && other.terms.has(topic)).length > 1;
}

/** It was given in two sessions, and was said to last, or twice corrected how things are done, or repeated a correction. */
function isStanding(group: Statement[]): boolean {
  if (group.some(({ strength: force }) => force === STRENGTH.standing)) return countOf(group, "sessionId") > 1;
  const corrections = group.filter(({ strength: force }) => force === STRENGTH.correction);
  const prescribes = corrections.some(({ negated, sentence }) => negated.size > 0 || PRESCRIBES.test(sentence));
  if (prescribes && countOf(corrections, "sessionId") > 1) return true;
  return corrections.slice(-MAX_EVIDENCE).some((one) => group.some((other) => repeats(one, other)));
}

function evidenceOf(group: Statement[]): Evidence[] {
  const bySession = new Map(group.toSorted((a, b) => a.strength - b.strength).map((one) => [one.sessionId, one]));
  const chosen = group.filter((one) => bySession.get(one.sessionId) === one).slice(-MAX_EVIDENCE);
  return chosen.map(({ sessionId, uuid, sentence, line, time, project }) => ({
    sessionId,
    uuid,
    text: line.length <= 300 ? line : clip(sentence, 300),
    at: new Date(time).toISOString(),
    project,
  }));
}

/** The most repeated first. `written` is the text of each instruction file and note. */
export function propose(
  statements: Statement[],
  written: string[],
  project: { root: string; checkout: string },
): Proposal[] {
  // A resumed or forked session repeats the messages of the one that it came from.
  const once = [...new Map(statements.map((one) => [one.uuid + one.sentence, one])).values()];
  const weigh = topicWeights(once);
  const isHeld = alreadyWrittenTest(written, weigh);
  once.sort((a, b) => a.time - b.time);
  const groups = groupStatements(once, weigh)
    .filter((group) => isStanding(group) && (countOf(group, "project") > 1 || group[0]?.project === project.root))
    .sort((a, b) => countOf(b, "sessionId") - countOf(a, "sessionId"));

  /** By message, the topics that a group has taken from it. */
  const taken = new Map<string, string[]>();
  const isRepeat = (statement: Statement): boolean =>
    taken.get(statement.uuid)?.some((topic) => statement.terms.has(topic)) ?? false;
  return groups.flatMap((whole) => {
    const fresh = whole.filter((statement) => !isRepeat(statement));
    // A remark counts only where there is no better evidence.
    const firm = fresh.filter(({ strength: force }) => force > STRENGTH.remark);
    const group = isStanding(firm) ? firm : fresh;
    const core = findSharedTopics(group);
    if (!isStanding(group) || core.length === 0) return [];
    for (const { uuid, topics } of group) taken.set(uuid, [...topics.keys()]);
    if (isHeld(group, core)) return [];
    return {
      text: composeProposalText(group, core, weigh),
      ...choosePlacement(group, project.checkout),
      sessions: countOf(group, "sessionId"),
      evidence: evidenceOf(group),
    };
  });
}
