/** Matches any of the patterns as whole words, in any letter case. */
export const anyOf = (...patterns: string[]): RegExp => new RegExp(`\\b(?:${patterns.join("|")})(?!\\w)`, "i");
