import { type Document, loadingScope } from "../document.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { readDirectives } from "./directives.ts";
import { findOtherProject } from "./other-project.ts";
import { readSentences, type Sentence } from "./sentences.ts";

/** Pairs of sentences that cannot both be followed. What a folder or a path rule says against the rest is an exception. */
export const findContradictions = memoize((subject: ProjectMemory): [Sentence, Sentence][] => {
  const stances = subject.documents
    .flatMap(readSentences)
    .flatMap((side) => readDirectives(side).map((stance) => ({ ...stance, side })));
  const isOurs = ({ document }: Sentence): boolean =>
    document.file !== undefined || !findOtherProject(subject, document, false);
  const firsts = new Map<string, Map<string, Sentence>>();
  const conflicts = new Map<Document, Map<number, [Sentence, Sentence]>>();
  const report = (first: Sentence | undefined, side: Sentence): void => {
    if (!first || (first.document === side.document && first.line === side.line) || !isOurs(first) || !isOurs(side))
      return;
    conflicts.set(side.document, (conflicts.get(side.document) ?? new Map()).set(side.line, [first, side]));
  };
  for (const { topic, choice, side } of stances) {
    const choices = firsts.get(loadingScope(side.document) + topic) ?? new Map<string, Sentence>();
    firsts.set(loadingScope(side.document) + topic, choices);
    if (choices.has(choice)) continue;
    report([...choices.values()][0], side);
    choices.set(choice, side);
  }
  for (const { broaderTopics: within = [], side } of stances)
    for (const topic of within) report(firsts.get(loadingScope(side.document) + topic)?.get("never"), side);
  return [...conflicts.values()].flatMap((byLine) => [...byLine.values()]);
});
