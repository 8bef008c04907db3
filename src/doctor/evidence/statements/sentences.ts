import { cachedFact } from "../../../notes/facts/cache.ts";
import { splitSentences } from "../../../text/sentences.ts";
import type { Document } from "../../document.ts";
import { LIST_MARKER, type TextLine } from "../../lines.ts";
import { memoize } from "../../project-memory.ts";

export interface Sentence extends Pick<TextLine, "line" | "heading" | "intro" | "parent"> {
  document: Document;
  text: string;
  /** The whole paragraph or list item. */
  passage: string;
  /** The last line of the passage. `line` is its first. */
  lastLine: number;
}

const NOT_PROSE = /^\s*(?:[-*+]\s+\[[^\]]*\]\([^)]*\)\s*$|#{1,6}\s|\||[-=*_]{3,}\s*$|@\S+\s*$|<\/?\w+>\s*$)/;

const EXPLANATION_LABEL = /^[_*]*(why|how to apply|reason|related|see also)[_*]*:/i;

/** Whether a sentence is in one of the labelled paragraphs with which a note explains its point. */
export const isExplanation = ({ passage }: Sentence): boolean => EXPLANATION_LABEL.test(passage);

/** Returns a note's first sentence, and how many it has. */
export const readOpening = (note: Document): { text?: string; sentences: number } =>
  cachedFact(note, "opening", () => ({ text: readSentences(note)[0]?.text, sentences: readSentences(note).length }));

/** Returns the sentences of a note's first paragraph, which makes its main point. */
export function readFirstParagraph(note: Document): string[] {
  const sentences = readSentences(note);
  return sentences.filter(({ line }) => line === sentences[0]?.line).map(({ text }) => text);
}

/** Returns the sentences of a file's paragraphs and list items, regardless of how their lines are wrapped. */
export const readSentences = memoize((document: Document): Sentence[] => {
  const passages: (TextLine & { lastLine: number })[] = [];
  for (const line of document.lines) {
    if (line.fence !== undefined || NOT_PROSE.test(line.text) || line.text.trimEnd().endsWith("|")) continue;
    const text = line.text.replace(/^[\s>]+/, "");
    const words = text.replace(LIST_MARKER, "").replaceAll("**", "").trim();
    const last = passages.at(-1);
    // A line that starts with a capitalized word is more often a new rule than the rest of a wrapped one.
    if (last && line.line === last.lastLine + 1 && !LIST_MARKER.test(text) && !/^[A-Z][a-z]/.test(words))
      Object.assign(last, { text: `${last.text} ${words}`, lastLine: line.line });
    else passages.push({ ...line, text: words, lastLine: line.line });
  }
  return passages.flatMap(({ line, lastLine, heading, intro, parent, text: passage }) =>
    splitSentences(passage).map((text) => ({ document, line, lastLine, heading, intro, parent, text, passage })),
  );
});
