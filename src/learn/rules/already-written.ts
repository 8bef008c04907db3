// Whether an instruction file or a note says it already.

import { addTo } from "../../system/collections.ts";
import { SENTENCE_END } from "../../text/sentences.ts";
import { areOpposed, coverage, replaces, type TopicWeight } from "./compare.ts";
import { type Preference, readPreference, type Statement } from "./statements.ts";

/** A blank line, a list item or a heading starts a passage. So does a sentence, unless it is a short one at the end of its line. */
const PASSAGE_END = new RegExp(String.raw`\n\s*(?=\n|[-*+#|]|\d+\.)|(?:${SENTENCE_END.source})(?=[^\n]{80})`);
const LONGEST_LINE = 600;
const SAMPLE = 8;
const WORD_FOR_WORD = 0.8;

/** Gives the test for a group of statements, whose shared topics are `core`. */
export function alreadyWrittenTest(
  texts: string[],
  weigh: TopicWeight,
): (group: Statement[], core: string[]) => boolean {
  const byTopic = new Map<string, Preference[]>();
  for (const text of texts) {
    for (const sentence of text.split(PASSAGE_END)) {
      const stance = readPreference(sentence.slice(0, LONGEST_LINE));
      for (const topic of stance.terms) addTo(byTopic, topic, stance);
    }
  }
  return (group, core) => {
    const sample = group.slice(-SAMPLE);
    const saysIt = (line: Preference): boolean => {
      const shareOf = (statement: Statement): number => coverage(statement.terms, line, weigh);
      if (sample.some((one) => shareOf(one) >= WORD_FOR_WORD && !areOpposed(one, line, weigh))) return true;
      const isOnSubject = coverage(core, line, weigh) >= 0.6 && sample.some((one) => shareOf(one) >= 0.3);
      return isOnSubject && !sample.some((one) => replaces(one, line, weigh));
    };
    return [...new Set(core.flatMap((topic) => byTopic.get(topic) ?? []))].some(saysIt);
  };
}
