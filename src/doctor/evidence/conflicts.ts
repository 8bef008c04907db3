import { type Document, reachOf } from "../document.ts";
import { type Subject, shared } from "../subject.ts";
import { elsewhereOf } from "./elsewhere.ts";
import { type Sentence, sentencesOf } from "./sentences.ts";
import { stancesOf } from "./stances.ts";

/** Pairs of sentences that cannot both be followed. What a folder or a path rule says against the rest is an exception. */
export const conflictsOf = shared((subject: Subject): [Sentence, Sentence][] => {
  const stances = subject.documents
    .flatMap(sentencesOf)
    .flatMap((side) => stancesOf(side).map((stance) => ({ ...stance, side })));
  const isOurs = ({ document }: Sentence): boolean =>
    document.file !== undefined || !elsewhereOf(subject, document, false);
  const firsts = new Map<string, Map<string, Sentence>>();
  const conflicts = new Map<Document, Map<number, [Sentence, Sentence]>>();
  const report = (first: Sentence | undefined, side: Sentence): void => {
    if (!first || (first.document === side.document && first.line === side.line) || !isOurs(first) || !isOurs(side))
      return;
    conflicts.set(side.document, (conflicts.get(side.document) ?? new Map()).set(side.line, [first, side]));
  };
  for (const { topic, choice, side } of stances) {
    const choices = firsts.get(reachOf(side.document) + topic) ?? new Map<string, Sentence>();
    firsts.set(reachOf(side.document) + topic, choices);
    if (choices.has(choice)) continue;
    report([...choices.values()][0], side);
    choices.set(choice, side);
  }
  for (const { within = [], side } of stances)
    for (const topic of within) report(firsts.get(reachOf(side.document) + topic)?.get("never"), side);
  return [...conflicts.values()].flatMap((byLine) => [...byLine.values()]);
});
