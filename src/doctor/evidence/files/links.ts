// Reads the entries and links in the files of a memory folder.
import { countLineEnds } from "../../../markdown/lines.ts";
import { type IndexBlock, parseBlocks } from "../../../notes/index/entries.ts";
import type { Document } from "../../document.ts";
import { memoize, type ProjectMemory } from "../../project-memory.ts";

export interface FoundLink {
  /** The path of the file that contains the link. */
  from: string;
  line: number;
  block: IndexBlock;
  link: IndexBlock["links"][number];
}

export const readBlocks = memoize(({ path, text }: Pick<Document, "path" | "text">) => parseBlocks(path, text));

/** Lists the links in the index files, and then those in the notes. */
export const listLinks = memoize(({ indexes, notes }: ProjectMemory): FoundLink[] => {
  const found: FoundLink[] = [];
  for (const document of [...indexes, ...notes.filter(({ text }) => /\][(:]/.test(text))]) {
    let line = 1;
    for (const block of readBlocks(document)) {
      for (const link of block.links)
        found.push({ from: document.path, line: line + countLineEnds(block.text, 0, link.start), block, link });
      line += countLineEnds(block.text);
    }
  }
  return found;
});
