// Keeps MEMORY.md short of its limits by moving entries, word for word, to pages that it links to.
import type { Draft } from "../../changes/draft.ts";
import { countLineEnds } from "../../markdown/lines.ts";
import { withLineEnd } from "../../markdown/split-lines.ts";
import { fillOf, loadIndex, NEARLY_FULL, PRUNED } from "../index-limits.ts";
import { indexPath, isNoteFile, nameOf, pageAt } from "../names.ts";
import { readNoteAt } from "../read.ts";
import { type Block, entryFor, joined, parseBlocks } from "./entries.ts";
import { readIndexFiles } from "./pages.ts";
import { withLinesOnTop } from "./place.ts";
import { shelve } from "./shelve.ts";

export interface Folding {
  /** How many entries moved, and to which pages. */
  moved: number;
  pages: string[];
  /** Lines that still do not load, because the index's headings and prose alone are past its limits. */
  cutLines: number;
}

/** The entries that may move, in the order in which they should: what the user said of themselves and the work goes last. */
async function movable(draft: Draft, dir: string, blocks: Block[], keep: Set<string>): Promise<string[]> {
  const ranked = [];
  for (const block of blocks) {
    if (!block.isEntry || block.targets.some((target) => keep.has(target) || pageAt(dir, target))) continue;
    const note = (await readNoteAt(draft.store, dir, block.targets[0] ?? "").catch(() => undefined))?.note;
    const lasting = Number(note?.type === "user" || note?.type === "feedback");
    ranked.push({ text: block.text, lasting, time: note ? Date.parse(note.modified) : 0 });
  }
  return ranked.sort((a, b) => a.lasting - b.lasting || a.time - b.time).map(({ text }) => text);
}

/** Splits the entries that `isTaken` picks, in the order in which they stood, from the rest of the index. */
function takeOut(dir: string, index: string, isTaken: (block: Block) => boolean): { rest: string; taken: string[] } {
  const blocks = parseBlocks(indexPath(dir), index);
  const taken = new Set(blocks.filter((block) => block.isEntry && isTaken(block)));
  return { rest: joined(blocks.filter((block) => !taken.has(block))), taken: [...taken].map(({ text }) => text) };
}

/** Where prose alone overflows, what must load goes above it, and the notes that it links to are listed on a page too. */
async function rescue(
  draft: Draft,
  dir: string,
  index: string,
  keep: Set<string>,
  written: Set<string>,
): Promise<string> {
  const file = indexPath(dir);
  const { rest, taken } = takeOut(dir, index, ({ targets }) => targets.some((to) => keep.has(to) || pageAt(dir, to)));
  const raised =
    taken.length > 0 ? withLinesOnTop(file, rest, taken.map((text) => withLineEnd(text, "\n")).join("")) : rest;
  await draft.write(file, raised);
  const pages = (await readIndexFiles(draft, dir)).slice(1);
  const listed = new Set(pages.flatMap((page) => parseBlocks(page.path, page.text).flatMap(({ targets }) => targets)));
  const entries: string[] = [];
  for (const target of new Set(parseBlocks(file, rest).flatMap(({ targets }) => targets))) {
    if (listed.has(target) || !isNoteFile(dir, target) || !(await draft.exists(target))) continue;
    entries.push(entryFor(dir, target, "", nameOf(dir, target).replace(/[[\]]/g, "")));
  }
  return shelve(draft, dir, raised, entries, 1, written);
}

/** From 80% of either limit, moves entries out until the index is at 70%. Those for the files in `keep` stay. */
export async function foldIndex(draft: Draft, dir: string, keep = new Set<string>()): Promise<Folding | undefined> {
  let index = (await draft.read(indexPath(dir))) ?? "";
  let size = await loadIndex(index);
  if (size.fill < NEARLY_FULL) return undefined;
  const queue = (await movable(draft, dir, parseBlocks(indexPath(dir), index), keep)).reverse();
  const written = new Set<string>();
  let moved = 0;
  // Links to new pages take room too, so it may take a second round.
  while (size.fill > PRUNED && queue.length > 0) {
    const leaving = new Set<string>();
    for (let { lines, chars } = size; fillOf(lines, chars) > PRUNED && queue.length > 0; ) {
      const text = queue.pop() ?? "";
      leaving.add(text.trimEnd());
      [lines, chars] = [lines - countLineEnds(withLineEnd(text, "\n")), chars - text.length];
    }
    const { rest, taken } = takeOut(dir, index, ({ text }) => leaving.has(text.trimEnd()));
    index = await shelve(draft, dir, rest, taken, 1, written);
    moved += taken.length;
    size = await loadIndex(index);
  }
  if (size.cut) index = await rescue(draft, dir, index, keep, written);
  await draft.write(indexPath(dir), index);
  const cutLines = (await loadIndex(index)).cut?.lines.length ?? 0;
  return moved > 0 || cutLines > 0 ? { moved, pages: [...written], cutLines } : undefined;
}
