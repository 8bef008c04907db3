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

const NOT_PROSE = /^\s*(?:[-*+]\s+\[[^\]]*\]\([^)]*\)\s*$|#{1,6}\s|\||[-=*_]{3,}\s*$|@\S+\s*$|<\/?[\w-]+>\s*$)/;

const CODE_INDENT = 4;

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

/** Whether the line is indented enough to start a code block without a fence, at the top level or in a list item. */
function isIndentedCode({ text, parent = "" }: TextLine): boolean {
  const margin = LIST_MARKER.exec(parent)?.[0].length ?? 0;
  return text.startsWith(" ".repeat(margin + CODE_INDENT)) && !LIST_MARKER.test(text);
}

/** Returns the sentences of a file's paragraphs and list items, regardless of how their lines are wrapped. */
export const readSentences = memoize((document: Document): Sentence[] => {
  const passages: (TextLine & { lastLine: number })[] = [];
  for (const line of document.lines) {
    if (line.fence !== undefined || NOT_PROSE.test(line.text) || line.text.trimEnd().endsWith("|")) continue;
    const text = line.text.replace(/^[\s>]+/, "");
    const words = text.replace(LIST_MARKER, "").replaceAll("**", "").trim();
    const last = passages.at(-1);
    const followsProse = last !== undefined && line.line === last.lastLine + 1;
    if (!followsProse && isIndentedCode(line)) continue;
    // A line that starts with a capitalized word is more often a new rule than the rest of a wrapped one.
    if (followsProse && !LIST_MARKER.test(text) && !/^[A-Z][a-z]/.test(words))
      Object.assign(last, { text: `${last.text} ${words}`, lastLine: line.line });
    else passages.push({ ...line, text: words, lastLine: line.line });
  }
  return passages.flatMap(({ line, lastLine, heading, intro, parent, text: passage }) =>
    splitSentences(passage).map((text) => ({ document, line, lastLine, heading, intro, parent, text, passage })),
  );
});
