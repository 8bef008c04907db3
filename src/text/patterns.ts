/** Matches any of the patterns as whole words, in any letter case. */
export const anyOf = (...patterns: string[]): RegExp => new RegExp(`\\b(?:${patterns.join("|")})(?!\\w)`, "i");

/** Makes a set from words that are separated by white space. */
export const wordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));
