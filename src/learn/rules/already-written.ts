// Checks whether an instruction file or a note already contains an instruction.

import { fingerprint } from "../../changes/fingerprint.ts";
import { cachedFact } from "../../notes/facts/cache.ts";
import { SENTENCE_END } from "../../text/sentences.ts";
import { coverage, isCoveredBy, replaces } from "./compare.ts";
import { type Group, serializeGroups } from "./groups.ts";
import { type Preference, readPreference, type Statement } from "./statements.ts";

/** Splits before a blank line, a list item, a heading, or a sentence with 80 or more characters left on its line. */
const PASSAGE_END = new RegExp(String.raw`\n\s*(?=\n|[-*+#|]|\d+\.)|(?:${SENTENCE_END.source})(?=[^\n]{80})`);
const MAX_PASSAGE_CHARS = 600;
const SAMPLE_SIZE = 8;

/** Returns a function that tests whether a passage covers a group of statements. */
function createCoverageTest(group: Statement[]): (passage: Preference) => boolean {
  const sample = group.slice(-SAMPLE_SIZE);
  const isShared = (topic: string): boolean => sample.filter(({ terms }) => terms.has(topic)).length > 1;
  const sharedTopics = [...new Set(sample.flatMap(({ terms }) => [...terms]))].filter(isShared);
  return (passage) => {
    if (!sharedTopics.some((topic) => passage.terms.has(topic))) return false;
    const coveredShare = (statement: Statement): number => coverage(statement.terms, passage);
    if (sample.some((one) => isCoveredBy(one, passage))) return true;
    const isOnTopic = coverage(sharedTopics, passage) >= 0.6 && sample.some((one) => coveredShare(one) >= 0.3);
    return isOnTopic && !sample.some((one) => replaces(one, passage));
  };
}

/** Leaves out each group that one of the files covers. */
export function withoutWritten(groups: Group[], files: { text: string }[]): Group[] {
  const tests = groups.map(({ statements }) => createCoverageTest(statements));
  function listCovered(text: string): number[] {
    const passages = text.split(PASSAGE_END).map((passage) => readPreference(passage.slice(0, MAX_PASSAGE_CHARS)));
    return tests.flatMap((covers, at) => (passages.some(covers) ? at : []));
  }
  const input = fingerprint(serializeGroups(groups));
  const covered = new Set(files.flatMap((file) => cachedFact(file, "covers", () => listCovered(file.text), input)));
  return groups.filter((_, at) => !covered.has(at));
}
