// The names of the index files. The page bundles this file.
export const PAGE_NAME = /^MEMORY-page-(?:L(\d+)-)?(\d+)\.md$/;

/** Whether a name, which has no `.md`, is that of `MEMORY.md` or of one of its pages. */
export const isIndexName = (name: string): boolean => name === "MEMORY" || PAGE_NAME.test(`${name}.md`);
