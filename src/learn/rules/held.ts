// Whether an instruction file or a note says it already.
import { areOpposed, coverage, ownTopics, replaces, type Weigh } from "./likeness.ts";
import { type Stance, type Statement, stanceOf } from "./statements.ts";

const LONGEST_LINE = 600;
const SAMPLE = 8;

/** Gives the test for a group of statements, whose shared topics are `core`. */
export function heldIn(texts: string[], weigh: Weigh): (group: Statement[], core: string[]) => boolean {
  const byTopic = new Map<string, Stance[]>();
  for (const text of texts) {
    // A sentence may be wrapped over several lines, but a list item or a heading starts a new one.
    for (const sentence of text.split(/\n\s*(?=\n|[-*+#|]|\d+\.)|(?<=[.!?。]\s)(?=[^\n]{80})/)) {
      const stance = stanceOf(sentence.slice(0, LONGEST_LINE));
      for (const topic of ownTopics(stance))
        byTopic
          .set(topic, byTopic.get(topic) ?? [])
          .get(topic)
          ?.push(stance);
    }
  }
  return (group, core) => {
    const sample = group.slice(-SAMPLE);
    return [...new Set(core.flatMap((topic) => byTopic.get(topic) ?? []))].some((line) => {
      const shares = sample.map((statement) => coverage(ownTopics(statement), line, weigh));
      const best = Math.max(...shares);
      const saysIt = best >= 0.75 || (best >= 0.3 && coverage(core, line, weigh) >= 0.6);
      const isOutdated = sample.some(
        (statement, i) =>
          areOpposed(statement, line, weigh) || (Number(shares[i]) < 0.75 && replaces(statement, line, weigh)),
      );
      return saysIt && (best === 1 ? !sample.every((one) => areOpposed(one, line, weigh)) : !isOutdated);
    });
  };
}
