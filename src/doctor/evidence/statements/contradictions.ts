import { cachedFact } from "../../../notes/facts/cache.ts";
import { type Document, loadingScope } from "../../document.ts";
import { memoize, type ProjectMemory } from "../../project-memory.ts";
import { findOtherProject } from "../mentions/other-project.ts";
import { readDirectives } from "./directives.ts";
import { readSentences, type Sentence } from "./sentences.ts";

/** The part of a sentence that is cached and reported. */
type Quote = Pick<Sentence, "document" | "line" | "text">;

function listDirectives(document: Document) {
  const found = cachedFact(document, "directives", () =>
    readSentences(document).flatMap((sentence) => {
      const directives = readDirectives(sentence);
      return directives.length > 0 ? { directives, line: sentence.line, text: sentence.text } : [];
    }),
  );
  return found.flatMap(({ directives, line, text }) => {
    const sentence: Quote = { document, line, text };
    return directives.map((directive) => ({ ...directive, sentence }));
  });
}

/** Finds pairs of sentences that cannot both be followed. */
export function findContradictionsIn(memory: ProjectMemory, documents: Document[]): [Quote, Quote][] {
  const directives = documents.flatMap(listDirectives);
  // A nested file or a path rule may make an exception, so compare only files that load in the same situations.
  const keyFor = ({ document }: Quote, topic: string): string => loadingScope(document) + topic;
  // Only an instruction file has `file`, and it always counts as being about this project.
  const isAboutThisProject = ({ document }: Quote): boolean =>
    document.file !== undefined || !findOtherProject(memory, document, false);
  const firstByChoice = new Map<string, Map<string, Quote>>();
  const conflicts = new Map<Document, Map<number, [Quote, Quote]>>();
  const report = (first: Quote | undefined, sentence: Quote): void => {
    const { document, line } = sentence;
    if (!first || (first.document === document && first.line === line)) return;
    if (![first, sentence].every(isAboutThisProject)) return;
    conflicts.set(document, (conflicts.get(document) ?? new Map()).set(line, [first, sentence]));
  };
  const descriptions = new Set<Quote | undefined>(directives.flatMap((one) => (one.mayDescribe ? one.sentence : [])));
  for (const { topic, choice, sentence } of directives) {
    const choices = firstByChoice.get(keyFor(sentence, topic)) ?? new Map<string, Quote>();
    firstByChoice.set(keyFor(sentence, topic), choices);
    if (choices.has(choice)) continue;
    const [first] = choices.values();
    if (descriptions.has(first) && descriptions.has(sentence)) continue;
    report(first, sentence);
    choices.set(choice, sentence);
  }
  for (const { broaderTopics = [], sentence } of directives)
    for (const topic of broaderTopics) report(firstByChoice.get(keyFor(sentence, topic))?.get("never"), sentence);
  return [...conflicts.values()].flatMap((byLine) => [...byLine.values()]);
}

export const findContradictions = memoize((memory: ProjectMemory) => findContradictionsIn(memory, memory.documents));
