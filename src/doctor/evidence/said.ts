// What the instruction files say, and which notes only say it again.

import { agree, type Gist, gistOf, without } from "../../text/gist.ts";
import type { NoteDocument } from "../document.ts";
import { type Subject, shared } from "../subject.ts";
import { lookalikesIn } from "./lookalikes.ts";
import { type Sentence, sentencesOf } from "./sentences.ts";

export interface Statement extends Sentence {
  gist: Gist;
}

export interface Said {
  path: string;
  line: number;
  /** The note adds nothing but its reasons. */
  wholly: boolean;
}

const COVERED = 0.75;
const NARROWS = /\b(only|except|unless)\b/i;
const REASONS = /^[_*]*(why|how to apply|reason|related|see also)[_*]*:/i;

export const statementsOf = shared((subject: Subject): Statement[] =>
  subject.instructions.flatMap(sentencesOf).map((sentence) => ({ ...sentence, gist: gistOf(sentence.text) })),
);

/** What waits for some paths does not say it for the rest. */
const lookalikesOf = shared((subject: Subject) =>
  lookalikesIn(
    statementsOf(subject).filter(({ document }) => document.file?.when === "start"),
    ({ gist }) => gist,
  ),
);

function covers(said: Gist, wanted: Gist): boolean {
  const { size } = wanted.terms;
  if (said.terms.size > 4 * size || said.terms.size < COVERED * size) return false;
  const missing = without(wanted.terms, said.terms);
  if (missing.length > (1 - COVERED) * size || missing.some((term) => wanted.exact.has(term))) return false;
  // One or two words are found in many a longer sentence.
  return (size > 2 || said.terms.size <= size + 1) && agree(said, wanted);
}

export function saidOf(subject: Subject, note: NoteDocument): Said | undefined {
  const find = ({ text }: Pick<Sentence, "text">): Statement | undefined => {
    const gist = gistOf(text);
    return lookalikesOf(subject)(gist).find((one) => covers(one.gist, gist));
  };
  if (subject.instructions.length === 0) return undefined;
  const [first = { text: note.note.description }, ...rest] = sentencesOf(note);
  const found = find(first);
  if (!found) return undefined;
  const hasMore = note.lines.some(({ fence, text }) => fence !== undefined || text.startsWith("|"));
  const isNarrower = NARROWS.test(first.text) && !NARROWS.test(found.text);
  const wholly = !hasMore && !isNarrower && rest.every((one) => REASONS.test(one.passage) || find(one));
  return { path: found.document.path, line: found.line, wholly };
}
