import { indexPath, parsePagePath } from "../names.ts";
import { type IndexBlock, parseBlocks } from "./entries.ts";

export const PAGE_HEADING = "# Older notes";

export interface TextReader {
  read(path: string): Promise<string | null>;
}

export interface IndexFile {
  path: string;
  text: string;
}

export const findLinkTargets = ({ path, text }: IndexFile): string[] =>
  parseBlocks(path, text).flatMap(({ targets }) => targets);

/** Reads the index, and then every page that it links to, directly or through other pages. */
export async function readIndexFiles(texts: TextReader, dir: string): Promise<IndexFile[]> {
  const files: IndexFile[] = [];
  const queue = new Set([indexPath(dir)]);
  for (const path of queue) {
    const text = await texts.read(path);
    if (text === null) continue;
    files.push({ path, text });
    if (!text.includes("MEMORY-page-")) continue;
    for (const target of findLinkTargets({ path, text })) {
      if (parsePagePath(dir, target)) queue.add(target);
    }
  }
  return files;
}

/** For each file that the index or a page links to, finds a block with that link. Entries are preferred. */
export async function readEntriesByTarget(
  texts: TextReader,
  dir: string,
): Promise<Map<string, { path: string; block: IndexBlock }>> {
  const entriesByTarget = new Map<string, { path: string; block: IndexBlock }>();
  for (const { path, text } of await readIndexFiles(texts, dir)) {
    for (const block of parseBlocks(path, text)) {
      for (const target of block.targets)
        if (!entriesByTarget.get(target)?.block.isEntry) entriesByTarget.set(target, { path, block });
    }
  }
  return entriesByTarget;
}

export const isEmptyPage = (text: string): boolean => text.replace(PAGE_HEADING, "").trim() === "";
