// A proposal uses the user's own words: their clearest sentence, without phrases such as "again" or "I told you".
import { coverage, type TopicWeight } from "./compare.ts";
import { rateStrength, STRENGTH } from "./cues.ts";
import type { Statement } from "./statements.ts";
import { splitProse } from "./typed-text.ts";
import { extractTopics, isSpecific } from "./vocabulary.ts";

const LEAD_IN =
  /^(?:(?:and|but|also|so|oh|ok|okay|hey|please|pls|btw|fyi)\b[,:]? |(?:no|nope|ugh|again|seriously|stop|remember|reminder|note|as always|as usual)[,:] |[^:]{0,60}(?:change|mind|rule|policy): |remember (?:to|that) |(?:as|like) I (?:said|told you)[^,:]{0,20}[,:] |I(?:'ve)? (?:already )?(?:told|asked) you(?: before| already)?(?:[,:]| to| that) |how many times[^,:]{0,40}[,:] |(?:from now on|going forward),? )+/i;
// recheck-ignore: it sees one sentence, of 400 characters at most.
const TAIL = /(?:,? (?:please|pls|thanks|again|from now on|going forward))*[\s.!?]*$/i;
const RULE_WORDING = /\b(?:always|never|don'?t|do not|use|only|must|we|no|not)\b/i;
const NEEDS_CONTEXT = /\b(?:it|this|that|these|those|here|again|you (?:keep|forgot|did)|why)\b/i;

const SHORT_LINE = 120;

function tidy(sentence: string): string {
  const bare = sentence.replace(LEAD_IN, "").replace(TAIL, "") || sentence;
  // Capitalize only a common word, so that a name such as `pnpm` keeps its case.
  const isCommon = (word: string): boolean => extractTopics(word).every((topic) => !isSpecific(topic));
  const text = bare.replace(/^[a-z]+\b/, (word) =>
    isCommon(word) ? word.charAt(0).toUpperCase() + word.slice(1) : word,
  );
  return /[。！]$/.test(text) ? text : `${text}.`;
}

export function composeProposalText(group: Statement[], sharedTopics: string[], weigh: TopicWeight): string {
  const clarity = (statement: Statement): number =>
    statement.strength +
    coverage(sharedTopics, statement, weigh) +
    0.1 * Math.min(4, statement.terms.size) -
    statement.sentence.length / 150 +
    0.5 * Number(RULE_WORDING.test(statement.sentence)) -
    0.3 * Number(NEEDS_CONTEXT.test(statement.sentence));
  const { sentence, line } = group.reduce((best, one) => (clarity(one) >= clarity(best) ? one : best));
  // "Never apply. Plan only." is one instruction.
  const parts = (splitProse(line)[0] ?? []).filter(
    (one) => one === sentence || (rateStrength(one) >= STRENGTH.correction && extractTopics(one).length > 0),
  );
  return (line.length <= SHORT_LINE && parts.includes(sentence) ? parts : [sentence]).map(tidy).join(" ");
}
