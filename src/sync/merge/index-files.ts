// Merges the index by entry. Two machines may fold it differently, so we keep the remote's pages and add our changes.
import { splitLines } from "../../markdown/lines.ts";
import { entryTarget, type IndexBlock, joinBlocks, parseBlocks } from "../../notes/index/entries.ts";
import { insertAtTop, insertEntry } from "../../notes/index/insert-lines.ts";
import { isEmptyPage } from "../../notes/index/pages.ts";
import { indexPath, isIndexFile, parsePagePath } from "../../notes/names.ts";
import type { FileTexts } from "../syncable.ts";
import { mergeBodies } from "./body.ts";
import { unionUnits } from "./keep-both.ts";
import { mapSides, matchLineEnds, type Sides, toLf, unionLines } from "./lines.ts";

export const pickIndexFiles = (dir: string, texts: FileTexts): FileTexts =>
  new Map([...texts].filter(([file]) => isIndexFile(dir, file)));

const isSame = (a: FileTexts, b: FileTexts): boolean =>
  a.size === b.size && [...a].every(([file, text]) => b.get(file) === text);

/** An entry is identified by its text, regardless of its file and its line endings. */
export const entryText = ({ text }: IndexBlock): string => toLf(text).trim();

const isPageLink = (dir: string, block: IndexBlock): boolean =>
  parsePagePath(dir, entryTarget(block) ?? "") !== undefined;

/** Collects the entries of an index, and any prose on its pages, keyed by their text. */
export function collectEntries(dir: string, files: FileTexts): Map<string, IndexBlock> {
  const blocks = [...files].flatMap(([file, text]) =>
    parseBlocks(file, text).filter((block) => (parsePagePath(dir, file) ? !isEmptyPage(block.text) : block.isEntry)),
  );
  return new Map(blocks.filter((block) => !isPageLink(dir, block)).map((block) => [entryText(block), block]));
}

/** Whether an entry's description was derived from the start of its note, and not written by someone. */
type IsDerived = (entry: IndexBlock, side: "ours" | "theirs") => boolean;

/** Keeps the entries that neither side removed. If both sides rewrote a note's entry, a derived one is dropped. */
function mergeEntries(dir: string, sides: Sides<FileTexts>, isDerived: IsDerived): Map<string, IndexBlock> {
  const { base, ours, theirs } = mapSides(sides, (side) => collectEntries(dir, side));
  const kept = new Map([...theirs, ...ours].filter(([key]) => !base.has(key) || (ours.has(key) && theirs.has(key))));
  const theirNew = new Map([...kept].flatMap(([key, entry]) => (ours.has(key) ? [] : [[entryTarget(entry), entry]])));
  for (const [key, entry] of kept) {
    const theirEntry = !theirs.has(key) && entryTarget(entry) && theirNew.get(entryTarget(entry));
    if (theirEntry && isDerived(entry, "ours")) kept.delete(key);
    else if (theirEntry && isDerived(theirEntry, "theirs")) kept.delete(entryText(theirEntry));
  }
  return kept;
}

/** Whether both sides reworded the same line of prose. */
function hasProseConflict(file: string, { base, ours, theirs }: Sides): boolean {
  const prose = (text: string): Set<string> =>
    new Set(splitLines(joinBlocks(parseBlocks(file, text).filter((block) => !block.isEntry && block.text.trim()))));
  const hasOwnLines = (one: string, others: string): boolean => prose(others + one).size > prose(others).size;
  return hasOwnLines(base, ours + theirs) && hasOwnLines(ours, base + theirs) && hasOwnLines(theirs, base + ours);
}

/** `disputed` means that both sides reworded the same prose, so `MEMORY.md` now has both versions. */
export async function mergeIndex(dir: string, sides: Sides<FileTexts>, isDerived: IsDerived) {
  let disputed = false;
  if (isSame(sides.base, sides.theirs)) return { files: sides.ours, disputed };
  if (isSame(sides.base, sides.ours) || isSame(sides.ours, sides.theirs)) return { files: sides.theirs, disputed };
  const index = indexPath(dir);
  const texts = mapSides(sides, (files) => toLf(files.get(index) ?? ""));
  const merged = await mergeBodies(texts, (region) => {
    disputed ||= hasProseConflict(index, region);
    // Two code blocks share their fences, and so would be interleaved if they were combined by line.
    const union = /```|~~~/.test(region.theirs + region.ours) ? unionUnits : unionLines;
    return union(region.theirs, region.ours);
  });

  // Place each entry once: on the remote's page if it is there, and otherwise where the merged lines have it.
  const unplaced = mergeEntries(dir, sides, isDerived);
  const prose = new Set([...unplaced].flatMap(([key, block]) => (block.isEntry ? [] : key)));
  const files: FileTexts = new Map();
  for (const [page, text] of [...sides.theirs].filter(([file]) => file !== index)) {
    const isEntryKept = (key: string): boolean => unplaced.delete(key) || prose.has(key);
    const stays = (block: IndexBlock) =>
      isEmptyPage(block.text) || isPageLink(dir, block) || isEntryKept(entryText(block));
    files.set(page, joinBlocks(parseBlocks(page, text).filter(stays)));
  }
  const pageLinks = parseBlocks(index, texts.theirs).filter((block) => isPageLink(dir, block));
  const links = new Set(pageLinks.map((block) => block.text));
  const stays = (block: IndexBlock): boolean =>
    isPageLink(dir, block) ? links.delete(block.text) : !block.isEntry || unplaced.delete(entryText(block));
  let text = joinBlocks(parseBlocks(index, merged ?? "").filter(stays));
  if (links.size > 0) text = insertAtTop(index, text, [...links].join(""));
  if (unplaced.size > 0) text = insertEntry(index, parseBlocks(index, text), [...unplaced.keys()].join("\n"));
  return { files: files.set(index, matchLineEnds(sides.ours.get(index) ?? "", text)), disputed };
}
