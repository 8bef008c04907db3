// Recognizes the ways in which front matter is commonly broken.

/** An unclosed list or quotation is read as a single pattern that includes the opening bracket or quote. */
export const isUnclosed = (pattern: string): boolean => /^(\[[^\]]*$|["'])/.test(pattern);

/** Advice for unrecognized front matter. One cause is lines that end in a carriage return alone, as on old Macs. */
export const frontMatterFix = (text: string): string =>
  /---\r(?!\n)/.test(text.slice(0, 200))
    ? "Save it with LF or CRLF line ends."
    : "Make `---` the first line, and close the block with another.";
