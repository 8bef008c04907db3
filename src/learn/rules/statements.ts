// Finds the sentences of a session that may be instructions.
import type { Turn } from "../../hosts/transcript.ts";
import { type Claim, negationSplitter } from "../../text/negation.ts";
import { announcesChange, isMildObjection, isOneOff, isRoutineRequest, rateStrength, STRENGTH } from "./cues.ts";
import { readTypedSentences } from "./typed-text.ts";
import { extractTopics, isSpecific } from "./vocabulary.ts";

export interface PastSession {
  sessionId: string;
  project: string | null;
  turns: Turn[];
}

/** The topics that a text asks for, and those that it rejects. */
export interface Preference extends Claim {
  /** A term can be both wanted and negated, as in "unit tests, not browser tests". */
  wanted: Set<string>;
}

export interface Statement extends Preference {
  sessionId: string;
  project: string | null;
  uuid: string;
  time: number;
  sentence: string;
  /** The line that contains the sentence. */
  line: string;
  strength: number; // One of the values of `STRENGTH`.
  /** Whether it announces a change, as in "from now on". */
  isChange: boolean;
  /** The weights of its own topics, and lower weights for the topics of its context. */
  topics: Map<string, number>;
}

/** The weights of a sentence's context: its neighbours, the agent's adjacent messages, and neighbours in a new task. */
const [NEIGHBOUR_WEIGHT, AGENT_WEIGHT, TASK_WEIGHT] = [0.6, 0.45, 0.2];
const AGENT_CHARS = 120;
/** A longer message without one of the phrases in cues.ts is a new task, not a remark on the agent's work. */
const LONGEST_REMARK = 160;
const LONGEST_UNSPLIT = 90;
const CLAUSE_END = /[,;:] (?:and |but |then |so )?| (?:since|because|and then) /;

/** In a correction, these words reject what follows them. In a note they usually do not. */
const splitAtRejections = negationSplitter(
  "nothing|stop|quit|drop(?:p\\w+)?|remove|(?<!(?:n'?t|never) )forget|lose|hate|dislike|off|away from",
);

export function readPreference(sentence: string): Preference {
  const [wanted, negated] = [new Set<string>(), new Set<string>()];
  for (const phrase of splitAtRejections(sentence)) {
    for (const topic of extractTopics(phrase.text)) (phrase.negated ? negated : wanted).add(topic);
  }
  return { terms: new Set([...wanted, ...negated]), wanted, negated };
}

/** The agent's words just before and after a terse correction often name the subject that it leaves out. */
function agentWords(before: Turn | undefined, after: Turn | undefined): string {
  const [done, answer] = [before, after].map((turn) => (turn?.role === "assistant" ? turn.text : ""));
  return `${done?.slice(-AGENT_CHARS)} ${answer?.slice(0, AGENT_CHARS)}`;
}

/** In a long sentence, the instruction is often one clause beside a task. This returns only that clause. */
function extractInstruction(sentence: string, strength: number): string {
  if (sentence.length <= LONGEST_UNSPLIT) return sentence;
  const clauses = sentence.split(CLAUSE_END).filter((clause) => rateStrength(clause) >= strength);
  const instruction = clauses.join(", ");
  return extractTopics(instruction).length > 1 ? instruction : sentence;
}

/** A remark counts as a correction if it mentions a topic that the agent has just introduced. */
function answersAgent(sentence: string, turns: Turn[], i: number): boolean {
  if (turns[i]?.refusal) return true;
  const asked = new Set(extractTopics(turns[i - 2]?.text.slice(0, LONGEST_REMARK) ?? ""));
  const answered = extractTopics(agentWords(turns[i - 1], undefined));
  return extractTopics(sentence).some((topic) => isSpecific(topic) && answered.includes(topic) && !asked.has(topic));
}

function rateInContext(sentence: string, neighbours: string[], turns: Turn[], i: number): number {
  // "Ever." and "I keep telling you." have no topic of their own. They strengthen the sentence beside them.
  const isEmphatic = (text: string): boolean => rateStrength(text) === STRENGTH.standing || /^again\W*$/i.test(text);
  const insists = neighbours.some((one) => one.length < 40 && isEmphatic(one) && extractTopics(one).length === 0);
  const own = rateStrength(sentence);
  const strength = insists && own !== STRENGTH.none ? STRENGTH.standing : own;
  if (strength === STRENGTH.standing)
    return isOneOff(sentence) && !/always|never|every/i.test(sentence) ? STRENGTH.none : strength;
  if (strength === STRENGTH.none || [sentence, ...neighbours].some(isOneOff)) return STRENGTH.none;
  if (strength === STRENGTH.correction) return strength;
  if (isRoutineRequest(sentence)) return STRENGTH.none;
  if (i === 0 || Number(turns[i]?.text.length) > LONGEST_REMARK) return STRENGTH.none;
  return isMildObjection(sentence) || answersAgent(sentence, turns, i) ? STRENGTH.correction : strength;
}

export function findStatements({ sessionId, project, turns }: PastSession): Statement[] {
  return turns.flatMap(({ role, text, uuid, at }, i) => {
    if (role !== "user") return [];
    const isShort = text.length <= LONGEST_REMARK;
    return readTypedSentences(text).flatMap((sentences) =>
      sentences.flatMap((whole, n): Statement[] => {
        const neighbours = [sentences[n - 1] ?? "", sentences[n + 1] ?? ""];
        const strength = rateInContext(whole, neighbours, turns, i);
        if (strength === STRENGTH.none) return [];
        const sentence = extractInstruction(whole, strength);
        const weighted = (words: string, weight: number) =>
          extractTopics(words).map((topic) => [topic, weight] as const);
        const topics = new Map([
          ...weighted(isShort ? agentWords(turns[i - 1], turns[i + 1]) : "", AGENT_WEIGHT),
          ...weighted(neighbours.join(" "), isShort && i > 0 ? NEIGHBOUR_WEIGHT : TASK_WEIGHT),
          ...weighted(whole, NEIGHBOUR_WEIGHT),
          ...weighted(sentence, 1),
        ]);
        const isChange = [whole, ...neighbours].some(announcesChange);
        const origin = { sessionId, project, uuid, time: Date.parse(at) || 0, line: sentences.join(" ") };
        return [{ ...origin, sentence, strength, isChange, topics, ...readPreference(sentence) }];
      }),
    );
  });
}
