const ABBREVIATION = String.raw`\b(?:e\.g|i\.e|etc|vs)\.`;
/** These end a sentence only before a capital, so not in "wait... then", "git add . first" or "9 a.m. daily". */
const WEAK_END = String.raw`(?:[ .][.?!]|[ (]\x60[.?!]{1,3}|\b(?:cf|approx|incl|excl|esp|[a-zA-Z]\.[a-zA-Z])\.)`;

/** Matches the gap between two sentences. The second may start in lower case, as chat messages and names such as `npm` do. */
export const SENTENCE_END = new RegExp(
  String.raw`(?<=[.!?])(?<!${ABBREVIATION})(?!(?<=${WEAK_END})\s+[^\sA-Z])\s+|(?<=[。！？])`,
);

/** Each sentence keeps its closing punctuation. */
export const splitSentences = (text: string): string[] => text.split(SENTENCE_END);
