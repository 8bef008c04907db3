// Merges the index by entry. Two machines fold it differently, so the pages of the remote stand, and our changes go in.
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

/** An entry is known by its words, whichever file it is in and however its lines end. */
export const wordsOf = ({ text }: Block): string => plain(text).trim();

const isPageLink = (dir: string, block: Block): boolean => pageAt(dir, subjectOf(block) ?? "") !== undefined;

/** The entries of an index, and whatever else was written on its pages, by their words. */
export function entriesIn(dir: string, files: Texts): Map<string, Block> {
  const blocks = [...files].flatMap(([file, text]) =>
    parseBlocks(file, text).filter((block) => (pageAt(dir, file) ? !isEmptyPage(block.text) : block.isEntry)),
  );
  return new Map(blocks.filter((block) => !isPageLink(dir, block)).map((block) => [wordsOf(block), block]));
}

/** Whether an entry says no more than the note on its side does. */
type IsDerived = (entry: Block, side: "ours" | "theirs") => boolean;

/** Those that neither side removed. Where each side worded a note's entry anew, one that says nothing of its own goes. */
function survivors(dir: string, sides: Sides<Texts>, isDerived: IsDerived): Map<string, Block> {
  const [base, ours, theirs] = [entriesIn(dir, sides.base), entriesIn(dir, sides.ours), entriesIn(dir, sides.theirs)];
  const kept = new Map(
    [...theirs, ...ours].filter(([words]) => !base.has(words) || (ours.has(words) && theirs.has(words))),
  );
  const theirNew = new Map([...kept].flatMap(([words, entry]) => (ours.has(words) ? [] : [[subjectOf(entry), entry]])));
  for (const [words, entry] of kept) {
    const rival = !theirs.has(words) && subjectOf(entry) && theirNew.get(subjectOf(entry));
    if (rival && isDerived(entry, "ours")) kept.delete(words);
    else if (rival && isDerived(rival, "theirs")) kept.delete(wordsOf(rival));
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

/** `disputed` says that `MEMORY.md` now has two wordings of some prose, one below the other. */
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
  const merged = await mergeLines(texts, (stretch) => {
    disputed ||= isDisputed(index, stretch);
    return union(stretch.theirs, stretch.ours);
  });

  // Each entry takes its place once: on their pages if it is there, and else where the merged lines have it.
  const unplaced = survivors(dir, sides, isDerived);
  const prose = new Set([...unplaced].flatMap(([words, block]) => (block.isEntry ? [] : words)));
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
