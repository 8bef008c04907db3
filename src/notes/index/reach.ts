import { loadIndex } from "../index-limits.ts";
import { indexPath, isNoteFile } from "../names.ts";
import { linesOf, targetOf } from "./entries.ts";

export interface Reach {
  /** The notes that no chain of links leads to from the part of the index that loads. */
  unreached: string[];
}

/** Follows the links of a memory folder. `texts` holds each of its Markdown files, by path. */
export async function traceLinks(dir: string, texts: Map<string, string>): Promise<Reach> {
  const index = indexPath(dir);
  const reached = new Set([index]);
  for (const path of reached) {
    const text = texts.get(path) ?? "";
    for (const { links } of linesOf(path, path === index ? (await loadIndex(text)).content : text)) {
      for (const link of links) reached.add(targetOf(path, link));
    }
  }
  return { unreached: [...texts.keys()].filter((path) => isNoteFile(dir, path) && !reached.has(path)) };
}
