const CODE_SPAN = /(?<!`)(`{1,3})(?!`)(.{1,400}?)(?<!`)\1(?!`)/g;

export const codeSpans = (text: string): string[] => Array.from(text.matchAll(CODE_SPAN), (span) => span[2] ?? "");

/** Replaces each code span with as many spaces, so that offsets stay the same. */
export const withoutCodeSpans = (text: string): string => text.replace(CODE_SPAN, (span) => " ".repeat(span.length));
