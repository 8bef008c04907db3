import { indexPath, isNoteFile } from "../names.ts";
import { parseMemoryLines, resolveLinkTarget } from "./entries.ts";
import { loadIndex } from "./limits.ts";

/** Finds the notes that no chain of links reaches from the loaded index. `texts` must have every file, by path. */
export async function findUnreachableNotes(dir: string, texts: Map<string, string>): Promise<string[]> {
  const index = indexPath(dir);
  const reached = new Set([index]);
  for (const path of reached) {
    const text = texts.get(path) ?? "";
    for (const { links } of parseMemoryLines(path, path === index ? (await loadIndex(text)).content : text)) {
      for (const link of links) reached.add(resolveLinkTarget(path, link));
    }
  }
  return [...texts.keys()].filter((path) => isNoteFile(dir, path) && !reached.has(path));
}
