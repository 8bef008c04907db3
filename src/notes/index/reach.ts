import { linkedLines } from "../../markdown/links.ts";
import { isInside } from "../../system/paths.ts";
import { loadIndex } from "../index-limits.ts";
import { indexPath, isIndexFile, isNoteFile } from "../names.ts";
import { targetOf } from "./entries.ts";

export interface DeadLink {
  path: string;
  line: number;
  target: string;
}

export interface Reach {
  /** The notes that no chain of links leads to from the part of the index that loads. */
  unreached: string[];
  /** Links to Markdown files in the folder that are not there. In a note, `[[name]]` may stand for one yet to be written. */
  dead: DeadLink[];
}

/** Follows the links of a memory folder. `texts` holds each of its Markdown files, by path. */
export async function traceLinks(dir: string, texts: Map<string, string>): Promise<Reach> {
  const index = indexPath(dir);
  const linksOf = (path: string, text: string) =>
    linkedLines(text).flatMap(({ links }, i) =>
      links.map((link) => ({ path, line: i + 1, target: targetOf(path, link), wiki: link.wiki })),
    );
  const reached = new Set([index]);
  for (const path of reached) {
    const text = texts.get(path) ?? "";
    for (const { target } of linksOf(path, path === index ? (await loadIndex(text)).content : text))
      reached.add(target);
  }
  const dead = [...texts]
    .flatMap(([path, text]) => linksOf(path, text))
    .filter(({ path, wiki }) => !wiki || isIndexFile(dir, path))
    .filter(({ target }) => target.endsWith(".md") && isInside(dir, target) && !texts.has(target));
  return {
    unreached: [...texts.keys()].filter((path) => isNoteFile(dir, path) && !reached.has(path)),
    dead: dead.map(({ path, line, target }) => ({ path, line, target })),
  };
}
