// A proposal is worded by the user: it is their clearest sentence, less what tied it to that moment.
import { coverage, ownTopics, type Weigh } from "./likeness.ts";
import type { Statement } from "./statements.ts";

const LEAD_IN =
  /^(?:(?:and|but|also|so|oh|ok|okay|hey|please|pls|btw|fyi)\b[,:]? |(?:no|nope|ugh|again|seriously|stop|remember|reminder|note|as always|as usual)[,:] |remember (?:to|that) |(?:as|like) I (?:said|told you)[^,:]{0,20}[,:] |I(?:'ve)? (?:already )?(?:told|asked) you(?: before| already)?(?:[,:]| to| that) |how many times[^,:]{0,40}[,:] |(?:from now on|going forward),? )+/i;
const TAIL = /(?:,? (?:please|pls|thanks|again|from now on|going forward))*[\s.!?]*$/i;
const AS_A_RULE = /\b(?:always|never|don'?t|do not|use|only|must|we|no|not)\b/i;
const OF_THE_MOMENT = /\b(?:it|this|that|these|those|here|again|you (?:keep|forgot|did)|why)\b/i;

export function wordingOf(group: Statement[], core: string[], weigh: Weigh): string {
  const clarity = (statement: Statement): number =>
    statement.force +
    coverage(core, statement, weigh) +
    0.1 * Math.min(4, ownTopics(statement).length) -
    statement.sentence.length / 150 +
    0.5 * Number(AS_A_RULE.test(statement.sentence)) -
    0.3 * Number(OF_THE_MOMENT.test(statement.sentence));
  const { sentence } = group.reduce((best, one) => (clarity(one) >= clarity(best) ? one : best));
  const bare = sentence.replace(LEAD_IN, "").replace(TAIL, "") || sentence;
  // A name such as `pnpm` or `camelCase` keeps its case.
  const text = bare.replace(
    /^(?:always|never|use|don'?t|do|no|we|all|every|keep|stop|only|put|run|new|the)\b/,
    (word) => word.replace(/^./, (first) => first.toUpperCase()),
  );
  return /[。！]$/.test(text) ? text : `${text}.`;
}
