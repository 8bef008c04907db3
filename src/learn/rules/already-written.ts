// Checks whether an instruction file or a note already contains an instruction.
import { addTo } from "../../system/collections.ts";
import { SENTENCE_END } from "../../text/sentences.ts";
import { coverage, isCoveredBy, replaces } from "./compare.ts";
import { type Preference, readPreference, type Statement } from "./statements.ts";

/** Splits before a blank line, a list item, a heading, or a sentence with 80 or more characters left on its line. */
const PASSAGE_END = new RegExp(String.raw`\n\s*(?=\n|[-*+#|]|\d+\.)|(?:${SENTENCE_END.source})(?=[^\n]{80})`);
const MAX_PASSAGE_CHARS = 600;
const SAMPLE_SIZE = 8;

/** Returns a function that tests whether `texts` cover a group of statements. */
export function createAlreadyWrittenTest(texts: string[]) {
  const byTopic = new Map<string, Preference[]>();
  for (const text of texts) {
    for (const passage of text.split(PASSAGE_END)) {
      const preference = readPreference(passage.slice(0, MAX_PASSAGE_CHARS));
      for (const topic of preference.terms) addTo(byTopic, topic, preference);
    }
  }
  return (group: Statement[]): boolean => {
    const sample = group.slice(-SAMPLE_SIZE);
    const isShared = (topic: string): boolean => sample.filter(({ terms }) => terms.has(topic)).length > 1;
    const sharedTopics = [...new Set(sample.flatMap(({ terms }) => [...terms]))].filter(isShared);
    const coversGroup = (passage: Preference): boolean => {
      const coveredShare = (statement: Statement): number => coverage(statement.terms, passage);
      if (sample.some((one) => isCoveredBy(one, passage))) return true;
      const isOnTopic = coverage(sharedTopics, passage) >= 0.6 && sample.some((one) => coveredShare(one) >= 0.3);
      return isOnTopic && !sample.some((one) => replaces(one, passage));
    };
    return [...new Set(sharedTopics.flatMap((topic) => byTopic.get(topic) ?? []))].some(coversGroup);
  };
}
