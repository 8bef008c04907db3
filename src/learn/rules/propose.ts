import { clip } from "../../system/format.ts";
import { createAlreadyWrittenTest } from "./already-written.ts";
import { topicWeights } from "./compare.ts";
import { STRENGTH } from "./cues.ts";
import { findSharedTopics, groupStatements } from "./groups.ts";
import { composeProposalText } from "./proposal-text.ts";
import { choosePlacement, type Placement } from "./scope.ts";
import type { Statement } from "./statements.ts";
import { isSpecific } from "./vocabulary.ts";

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
const PRESCRIBES = /\b(?:use|prefer|only|instead|must|keep|we|our|belongs?|go(?:es)?)\b|不要|ないで|하지/i;

const countDistinct = (group: Statement[], key: "sessionId" | "project"): number =>
  new Set(group.map((one) => one[key])).size;

/** Whether a statement from another session has much the same topics, however mildly it is phrased. */
function repeats(one: Statement, other: Statement): boolean {
  if (one.sessionId === other.sessionId) return false;
  return [...one.terms].filter((topic) => isSpecific(topic) && other.terms.has(topic)).length > 1;
}

/** A standing instruction occurs in two sessions, and either has a cue such as "always" or is a repeated correction. */
function isStanding(group: Statement[]): boolean {
  if (group.some(({ strength }) => strength === STRENGTH.standing)) return countDistinct(group, "sessionId") > 1;
  const corrections = group.filter(({ strength }) => strength === STRENGTH.correction);
  const prescribes = corrections.some(({ negated, sentence }) => negated.size > 0 || PRESCRIBES.test(sentence));
  if (prescribes && countDistinct(corrections, "sessionId") > 1) return true;
  return corrections.slice(-MAX_EVIDENCE).some((one) => group.some((other) => repeats(one, other)));
}

function selectEvidence(group: Statement[]): Evidence[] {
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

/** Returns proposals, the most repeated first. `written` contains the text of each instruction file and note. */
export function propose(
  statements: Statement[],
  written: string[],
  project: { root: string; checkout: string },
): Proposal[] {
  // A resumed or forked session repeats the messages of the one that it came from.
  const unique = [...new Map(statements.map((one) => [one.uuid + one.sentence, one])).values()];
  const weigh = topicWeights(unique);
  const isAlreadyWritten = createAlreadyWrittenTest(written, weigh);
  unique.sort((a, b) => a.time - b.time);
  const groups = groupStatements(unique, weigh)
    .filter((group) => isStanding(group) && (countDistinct(group, "project") > 1 || group[0]?.project === project.root))
    .sort((a, b) => countDistinct(b, "sessionId") - countDistinct(a, "sessionId"));

  /** For each message, the topics that an earlier group has already used as evidence. */
  const usedTopics = new Map<string, string[]>();
  const isAlreadyUsed = (statement: Statement): boolean =>
    usedTopics.get(statement.uuid)?.some((topic) => statement.terms.has(topic)) ?? false;
  return groups.flatMap((fullGroup) => {
    const unused = fullGroup.filter((statement) => !isAlreadyUsed(statement));
    // Remarks count only if the stronger statements are not enough.
    const strong = unused.filter(({ strength }) => strength > STRENGTH.remark);
    const group = isStanding(strong) ? strong : unused;
    const sharedTopics = findSharedTopics(group);
    if (!isStanding(group) || sharedTopics.length === 0) return [];
    for (const { uuid, topics } of group) usedTopics.set(uuid, [...topics.keys()]);
    if (isAlreadyWritten(group, sharedTopics)) return [];
    return {
      text: composeProposalText(group, sharedTopics, weigh),
      ...choosePlacement(group, project.checkout),
      sessions: countDistinct(group, "sessionId"),
      evidence: selectEvidence(group),
    };
  });
}
