import { type Document, loadingScope } from "../document.ts";
import { memoize, type ProjectMemory } from "../project-memory.ts";
import { readDirectives } from "./directives.ts";
import { findOtherProject } from "./other-project.ts";
import { readSentences, type Sentence } from "./sentences.ts";

/**
 * Finds pairs of sentences that cannot both be followed. Only files that load in the same situations are compared: a
 * nested file or a path rule that differs from the top-level instructions is an exception to them.
 */
export const findContradictions = memoize((subject: ProjectMemory): [Sentence, Sentence][] => {
  const directives = subject.documents
    .flatMap(readSentences)
    .flatMap((sentence) => readDirectives(sentence).map((directive) => ({ ...directive, sentence })));
  const isAboutThisProject = ({ document }: Sentence): boolean =>
    document.file !== undefined || !findOtherProject(subject, document, false);
  const firstByChoice = new Map<string, Map<string, Sentence>>();
  const conflicts = new Map<Document, Map<number, [Sentence, Sentence]>>();
  const report = (first: Sentence | undefined, sentence: Sentence): void => {
    if (
      !first ||
      (first.document === sentence.document && first.line === sentence.line) ||
      !isAboutThisProject(first) ||
      !isAboutThisProject(sentence)
    )
      return;
    conflicts.set(
      sentence.document,
      (conflicts.get(sentence.document) ?? new Map()).set(sentence.line, [first, sentence]),
    );
  };
  for (const { topic, choice, sentence } of directives) {
    const choices = firstByChoice.get(loadingScope(sentence.document) + topic) ?? new Map<string, Sentence>();
    firstByChoice.set(loadingScope(sentence.document) + topic, choices);
    if (choices.has(choice)) continue;
    report([...choices.values()][0], sentence);
    choices.set(choice, sentence);
  }
  for (const { broaderTopics: within = [], sentence } of directives)
    for (const topic of within)
      report(firstByChoice.get(loadingScope(sentence.document) + topic)?.get("never"), sentence);
  return [...conflicts.values()].flatMap((byLine) => [...byLine.values()]);
});
