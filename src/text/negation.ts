// Finds the parts of an English text that are negated.

/** `\b` alone would find "no" in "noël". */
const wholeWords = (words: string): string => String.raw`\b(?:${words})\b(?![\u00c0-\u1fff])`;

/** "Over" negates in "tabs over spaces". "Don't forget" asks for what follows it. */
const NEGATIONS = `no|not|nor|(?:never|don['’]?t)(?! forget)|(?:doesn|shouldn|mustn|can)['’]t|cannot|avoid|without|instead of|rather than|over`;
const CLAUSE_END = String.raw`[,;:.!?](?:\s|$)|\s[-—–]\s|${wholeWords("but|unless|because|since|so|when|if|until")}`;

export interface Phrase {
  text: string;
  /** A negated phrase starts with its negation, and ends with its clause or at the next negation. */
  negated: boolean;
}

/** Returns a function that cuts a text into phrases, in order. `moreNegations` are patterns for further words that negate. */
export function negationSplitter(...moreNegations: string[]): (text: string) => Phrase[] {
  const boundary = new RegExp(`(${wholeWords([NEGATIONS, ...moreNegations].join("|"))})|${CLAUSE_END}`, "gi");
  return (text) => {
    const phrases: Phrase[] = [];
    let [start, negated] = [0, false];
    // This runs for every sentence, and `matchAll` would copy the expression each time.
    for (let match = boundary.exec(text); match; match = boundary.exec(text)) {
      if (!negated && !match[1]) continue;
      phrases.push({ text: text.slice(start, match.index), negated });
      start = match.index;
      negated = match[1] !== undefined;
    }
    phrases.push({ text: text.slice(start), negated });
    return phrases;
  };
}

/** The terms of a text, and those of them that it negates. */
export interface Claim {
  terms: Set<string>;
  negated: Set<string>;
}

/** The terms that `one` negates, and that `other` uses without negating them. */
export const disputedTerms = (one: Claim, other: Claim): string[] =>
  [...one.negated].filter((term) => other.terms.has(term) && !other.negated.has(term));
