import { loadIndex } from "../index-limits.ts";
import { indexPath, isNoteFile } from "../names.ts";
import { linesOf, targetOf } from "./entries.ts";

/** Returns the notes that no chain of links leads to from the loaded part of the index. `texts` has every file, by path. */
export async function traceLinks(dir: string, texts: Map<string, string>): Promise<string[]> {
  const index = indexPath(dir);
  const reached = new Set([index]);
  for (const path of reached) {
    const text = texts.get(path) ?? "";
    for (const { links } of linesOf(path, path === index ? (await loadIndex(text)).content : text)) {
      for (const link of links) reached.add(targetOf(path, link));
    }
  }
  return [...texts.keys()].filter((path) => isNoteFile(dir, path) && !reached.has(path));
}
