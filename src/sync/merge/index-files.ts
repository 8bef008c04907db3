// Merges the index by entry. Two machines may fold it differently, so we keep the remote's pages and add our changes.
import { splitLines } from "../../markdown/lines.ts";
import { type Block, joined, parseBlocks, subjectOf } from "../../notes/index/entries.ts";
import { isEmptyPage } from "../../notes/index/pages.ts";
import { withEntry, withLinesOnTop } from "../../notes/index/place.ts";
import { indexPath, isIndexFile, pageAt } from "../../notes/names.ts";
import type { Texts } from "../portable.ts";
import { mergeLines, plain, type Sides, savedLike, union } from "./lines.ts";

export const indexFilesIn = (dir: string, texts: Texts): Texts =>
  new Map([...texts].filter(([file]) => isIndexFile(dir, file)));

const isSame = (a: Texts, b: Texts): boolean =>
  a.size === b.size && [...a].every(([file, text]) => b.get(file) === text);

/** An entry is identified by its text, regardless of its file and its line endings. */
export const wordsOf = ({ text }: Block): string => plain(text).trim();

const isPageLink = (dir: string, block: Block): boolean => pageAt(dir, subjectOf(block) ?? "") !== undefined;

/** Collects the entries of an index, and any prose on its pages, keyed by their text. */
export function entriesIn(dir: string, files: Texts): Map<string, Block> {
  const blocks = [...files].flatMap(([file, text]) =>
    parseBlocks(file, text).filter((block) => (pageAt(dir, file) ? !isEmptyPage(block.text) : block.isEntry)),
  );
  return new Map(blocks.filter((block) => !isPageLink(dir, block)).map((block) => [wordsOf(block), block]));
}

/** Whether an entry only repeats the start of its note. */
type IsDerived = (entry: Block, side: "ours" | "theirs") => boolean;

/** Keeps the entries that neither side removed. If both rewrote a note's entry, one that only repeats it is dropped. */
function mergeEntries(dir: string, sides: Sides<Texts>, isDerived: IsDerived): Map<string, Block> {
  const [base, ours, theirs] = [entriesIn(dir, sides.base), entriesIn(dir, sides.ours), entriesIn(dir, sides.theirs)];
  const kept = new Map([...theirs, ...ours].filter(([key]) => !base.has(key) || (ours.has(key) && theirs.has(key))));
  const theirNew = new Map([...kept].flatMap(([key, entry]) => (ours.has(key) ? [] : [[subjectOf(entry), entry]])));
  for (const [key, entry] of kept) {
    const theirEntry = !theirs.has(key) && subjectOf(entry) && theirNew.get(subjectOf(entry));
    if (theirEntry && isDerived(entry, "ours")) kept.delete(key);
    else if (theirEntry && isDerived(theirEntry, "theirs")) kept.delete(wordsOf(theirEntry));
  }
  return kept;
}

/** Whether both sides reworded the same line of prose. */
function isDisputed(file: string, { base, ours, theirs }: Sides): boolean {
  const prose = (text: string): Set<string> =>
    new Set(splitLines(joined(parseBlocks(file, text).filter((block) => !block.isEntry && block.text.trim()))));
  const exceeds = (one: string, others: string): boolean => prose(others + one).size > prose(others).size;
  return exceeds(base, ours + theirs) && exceeds(ours, base + theirs) && exceeds(theirs, base + ours);
}

/** `disputed` means that both sides reworded the same prose, so `MEMORY.md` now has both versions. */
export async function mergeIndex(
  dir: string,
  sides: Sides<Texts>,
  isDerived: IsDerived,
): Promise<{ files: Texts; disputed: boolean }> {
  let disputed = false;
  if (isSame(sides.base, sides.theirs)) return { files: sides.ours, disputed };
  if (isSame(sides.base, sides.ours) || isSame(sides.ours, sides.theirs)) return { files: sides.theirs, disputed };
  const index = indexPath(dir);
  const textOf = (files: Texts): string => plain(files.get(index) ?? "");
  const texts = { base: textOf(sides.base), ours: textOf(sides.ours), theirs: textOf(sides.theirs) };
  const merged = await mergeLines(texts, (region) => {
    disputed ||= isDisputed(index, region);
    return union(region.theirs, region.ours);
  });

  // Place each entry once: on the remote's page if it is there, and otherwise where the merged lines have it.
  const unplaced = mergeEntries(dir, sides, isDerived);
  const prose = new Set([...unplaced].flatMap(([key, block]) => (block.isEntry ? [] : key)));
  const files: Texts = new Map();
  for (const [page, text] of [...sides.theirs].filter(([file]) => file !== index)) {
    const stays = (block: Block) =>
      isEmptyPage(block.text) || isPageLink(dir, block) || unplaced.delete(wordsOf(block)) || prose.has(wordsOf(block));
    files.set(page, joined(parseBlocks(page, text).filter(stays)));
  }
  const links = new Set(
    parseBlocks(index, texts.theirs).flatMap((block) => (isPageLink(dir, block) ? block.text : [])),
  );
  const stays = (block: Block): boolean =>
    isPageLink(dir, block) ? links.delete(block.text) : !block.isEntry || unplaced.delete(wordsOf(block));
  let text = joined(parseBlocks(index, merged ?? "").filter(stays));
  if (links.size > 0) text = withLinesOnTop(index, text, [...links].join(""));
  if (unplaced.size > 0) text = withEntry(index, parseBlocks(index, text), [...unplaced.keys()].join("\n"));
  return { files: files.set(index, savedLike(sides.ours.get(index) ?? "", text)), disputed };
}
