// Decides whether one statement repeats, contradicts or replaces another.
import { disputedTerms } from "../../text/negation.ts";
import { STRENGTH } from "./cues.ts";
import type { Preference, Statement } from "./statements.ts";
import { extractTopics, isCommon, isSpecific, topicWeight } from "./vocabulary.ts";

/** The share of `topics`, by weight, that a preference mentions. */
export function coverage(topics: Iterable<string>, { terms }: Preference): number {
  const total = (some: string[]): number => some.reduce((sum, topic) => sum + topicWeight(topic), 0);
  return total([...topics].filter((topic) => terms.has(topic))) / (total([...topics]) || 1);
}

/** Whether `a` asks for something that `b` is against. */
const wantsNegatedTopic = (a: Preference, b: Preference): boolean =>
  disputedTerms(b, a).some((topic) => !b.wanted.has(topic) && isSpecific(topic));

const shareTopic = (a: Set<string>, b: Set<string>): boolean =>
  [...a].some((topic) => b.has(topic) && isSpecific(topic));

/** For example, "tabs, not spaces" opposes "spaces, not tabs", and "always squash" opposes "never squash". */
function areOpposed(a: Preference, b: Preference): boolean {
  const disagreements = Number(wantsNegatedTopic(a, b)) + Number(wantsNegatedTopic(b, a));
  if (disagreements === 2) return true;
  const saysTheSame = Math.min(coverage(a.terms, b), coverage(b.terms, a)) > 0.75;
  return disagreements === 1 && saysTheSame && !shareTopic(a.negated, b.negated) && !shareTopic(a.wanted, b.wanted);
}

const MIN_COVERAGE = 0.8;

/** Whether a written passage already says what `one` asks for. `audit` judges notes by this too. */
export const isCoveredBy = (one: Preference, passage: Preference): boolean =>
  coverage(one.terms, passage) >= MIN_COVERAGE && !areOpposed(one, passage);

/** Whether a later statement on the same subject takes the place of an earlier one. */
export function replaces(later: Statement, earlier: Preference & Partial<Statement>): boolean {
  if (areOpposed(later, earlier)) return true;
  const isOnSubject = shareTopic(earlier.terms, later.terms);
  if (!later.isChange || !isOnSubject || shareTopic(later.negated, earlier.negated)) return false;
  // Users often announce the same change twice, and the second time does not replace the first.
  const rejectsEarlier = wantsNegatedTopic(earlier, later);
  if (earlier.isChange) return rejectsEarlier && !shareTopic(later.wanted, earlier.wanted);
  const [ofEarlier, ofLater] = [coverage(earlier.terms, later), coverage(later.terms, earlier)];
  return rejectsEarlier || wantsNegatedTopic(later, earlier) || (ofEarlier > 0.25 && ofEarlier < 0.8 && ofLater > 0.2);
}

const VERB = /(?<=^|\b(?:always|never|don'?t|not|must|be) )\w+/gi;

/** One shared topic proves little: "always use Redis" and "always restart Redis" are two rules. */
function repeatsOneTopic(a: Statement, b: Statement): boolean {
  const isName = [...a.terms].some((topic) => b.terms.has(topic) && isSpecific(topic) && !isCommon(topic));
  const key = (topics: Set<string>): string =>
    [...topics]
      .filter((topic) => !isName || isSpecific(topic))
      .sort()
      .join();
  // Only one of them need name the rejected choice, as in "pnpm, not npm".
  if (key(a.wanted) === key(b.wanted) && (key(a.wanted) !== "" || key(a.negated) === key(b.negated))) return true;
  // "Use pnpm, not npm" repeats "never use npm", but not the other way round.
  const isChoice = a.strength >= STRENGTH.preference && a.wanted.size === 1;
  if (isChoice && b.wanted.size === 0 && key(a.negated) === key(b.negated)) return true;
  const hasOwnVerb = ({ text }: Statement): boolean =>
    extractTopics(text.match(VERB)?.join(" ") ?? "").some(
      (verb) => isSpecific(verb) && !(a.terms.has(verb) && b.terms.has(verb)),
    );
  const isShortRule = (one: Statement): boolean => one.strength === STRENGTH.rule && one.terms.size <= 3;
  return isName && [a, b].every((one) => isShortRule(one) && !hasOwnVerb(one));
}

/** Whether `other` gives the instruction that `model` gives. */
export function repeats(other: Statement, model: Statement): boolean {
  const shared = [...model.terms].filter((topic) => other.terms.has(topic));
  const specific = shared.filter(isSpecific);
  const agrees = (topic: string): boolean => other.wanted.has(topic) === model.wanted.has(topic);
  if (other.strength === STRENGTH.none || specific.length === 0) return false;
  if (!specific.every(agrees) && !shareTopic(other.negated, model.negated)) return false;

  // One may add a detail to the other. If each has a topic of its own, they may well be two rules on one subject.
  const hasOwnTopic = ({ terms }: Statement): boolean => [...terms].filter(isSpecific).length > specific.length;
  if (hasOwnTopic(model) && hasOwnTopic(other)) return false;
  const [ofModel, ofOther] = [coverage(model.terms, other), coverage(other.terms, model)];
  // A confirmation that leaves out part of a preference may leave out the very part that says how.
  const mayBeShorter = model.strength === STRENGTH.rule || other.strength >= STRENGTH.preference;
  const contained = mayBeShorter ? Math.max(ofModel, ofOther) : ofModel;
  return specific.length > 1
    ? contained > 0.8 && Math.min(ofModel, ofOther) > 0.3
    : contained > 0.7 && repeatsOneTopic(other, model);
}
