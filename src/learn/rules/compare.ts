// Weighs the topics of statements, and decides whether one statement contradicts or replaces another.
import { disputedTerms } from "../../text/negation.ts";
import type { Preference, Statement } from "./statements.ts";
import { baseWeight, isSpecific } from "./vocabulary.ts";

export type Vector = Map<string, number>;
export type TopicWeight = (topic: string) => number;

/** The fewer messages contain a topic, the more it weighs. */
export function topicWeights(statements: Statement[]): TopicWeight {
  const messages = new Map<string, number>();
  let [message, counted] = ["", new Set<string>()];
  for (const { topics, uuid } of statements) {
    if (uuid !== message) [message, counted] = [uuid, new Set()];
    for (const topic of topics.keys()) {
      if (!counted.has(topic)) messages.set(topic, (messages.get(topic) ?? 0) + 1);
      counted.add(topic);
    }
  }
  return (topic) => baseWeight(topic) * Math.log(1 + statements.length / (messages.get(topic) ?? 1));
}

/** Returns the statement's weighted topics, scaled to length 1. */
export function toUnitVector({ topics }: Statement, weigh: TopicWeight): Vector {
  const entries = [...topics].map(([topic, share]) => [topic, share * weigh(topic)] as const);
  const length = Math.hypot(...entries.map(([, weight]) => weight));
  return new Map(entries.map(([topic, weight]) => [topic, weight / length]));
}

/** The share of `topics`, by weight, that a preference mentions. */
export function coverage(topics: Iterable<string>, { terms }: Preference, weigh: TopicWeight): number {
  const total = (some: string[]): number => some.reduce((sum, topic) => sum + weigh(topic), 0);
  return total([...topics].filter((topic) => terms.has(topic))) / (total([...topics]) || 1);
}

/** Whether `a` asks for something that `b` is against. */
const wantsNegatedTopic = (a: Preference, b: Preference): boolean =>
  disputedTerms(b, a).some((topic) => !b.wanted.has(topic) && isSpecific(topic));

const shareTopic = (a: Set<string>, b: Set<string>): boolean =>
  [...a].some((topic) => b.has(topic) && isSpecific(topic));

/** For example, "tabs, not spaces" opposes "spaces, not tabs", and "always squash" opposes "never squash". */
export function areOpposed(a: Preference, b: Preference, weigh: TopicWeight): boolean {
  const disagreements = Number(wantsNegatedTopic(a, b)) + Number(wantsNegatedTopic(b, a));
  if (disagreements === 2) return true;
  const saysTheSame = Math.min(coverage(a.terms, b, weigh), coverage(b.terms, a, weigh)) > 0.75;
  return disagreements === 1 && saysTheSame && !shareTopic(a.negated, b.negated) && !shareTopic(a.wanted, b.wanted);
}

/** Whether a later statement on the same subject takes the place of an earlier one. */
export function replaces(later: Statement, earlier: Preference & Partial<Statement>, weigh: TopicWeight): boolean {
  if (areOpposed(later, earlier, weigh)) return true;
  const isOnSubject = shareTopic(earlier.terms, new Set(later.topics.keys()));
  if (!later.isChange || !isOnSubject || shareTopic(later.negated, earlier.negated)) return false;
  // Users often announce the same change twice, and the second time does not replace the first.
  const rejectsEarlier = wantsNegatedTopic(earlier, later);
  if (earlier.isChange) return rejectsEarlier && !shareTopic(later.wanted, earlier.wanted);
  return rejectsEarlier || wantsNegatedTopic(later, earlier) || coverage(earlier.terms, later, weigh) < 0.8;
}
