// Keeps MEMORY.md within its limits by moving entries, unchanged, to index pages that it links to.
import type { Draft } from "../../changes/draft.ts";
import { splitLines, withLineEnd } from "../../markdown/lines.ts";
import { indexPath, isNoteFile, noteName, parsePagePath } from "../names.ts";
import { readNoteAt } from "../read.ts";
import { formatEntry, type IndexBlock, inlineReferences, isBlank, joinBlocks, parseBlocks } from "./entries.ts";
import { insertAtTop } from "./insert-lines.ts";
import { fillRatio, loadIndex, TARGET_FILL } from "./limits.ts";
import { findLinkTargets, readIndexFiles } from "./pages.ts";
import { fitsPage, moveEntriesToPages } from "./write-pages.ts";

export interface Folding {
  moved: number;
  pages: string[];
  /** The number of lines that still do not load, because the headings and prose alone exceed the limits. */
  cutLines: number;
}

const mustStay = (dir: string, { targets }: IndexBlock, keep?: string): boolean =>
  targets.some((target) => target === keep || parsePagePath(dir, target));

/** Returns the entries in the order in which they should move: oldest first, and user and feedback notes last. */
async function rankMovableEntries(draft: Draft, dir: string, blocks: IndexBlock[], keep?: string) {
  const ranked = [];
  for (const [i, block] of blocks.entries()) {
    const { isEntry, links, targets, text } = block;
    if (!isEntry || mustStay(dir, block, keep) || !fitsPage(inlineReferences(block))) continue;
    const note = (await readNoteAt(draft.store, dir, targets[0] ?? "").catch(() => undefined))?.note;
    // A name that matches no note may be a project file or code, in a line that is meant to be loaded.
    if (!note && links.every(({ form }) => form === "bare" || form === "wiki")) continue;
    const movesLast = Number(note?.type === "user" || note?.type === "feedback");
    const definitions = links.filter(({ form }) => form === "reference").length;
    const lines = splitLines(text).length + definitions + Number(isBlank(blocks[i - 1]) && isBlank(blocks[i + 1]));
    ranked.push({ text, lines, movesLast, time: note ? Date.parse(note.modified) : 0 });
  }
  return ranked.sort((a, b) => a.movesLast - b.movesLast || a.time - b.time);
}

function withoutUnusedDefinitions(kept: IndexBlock[], removed: IndexBlock[]): IndexBlock[] {
  const idsIn = (blocks: IndexBlock[]): Set<string | undefined> =>
    new Set(blocks.flatMap(({ links }) => links.flatMap(({ form, id }) => (form === "reference" ? [id] : []))));
  const [used, freed] = [idsIn(kept), idsIn(removed)];
  return kept.filter(({ links: [link] }) => link?.form !== "definition" || used.has(link.id) || !freed.has(link.id));
}

/** Separates the entries that `isTaken` selects from the rest of the index, and keeps their order. */
function extractEntries(dir: string, index: string, isTaken: (block: IndexBlock) => boolean) {
  const blocks = parseBlocks(indexPath(dir), index);
  const taken = new Set<IndexBlock | undefined>(blocks.filter((block) => block.isEntry && isTaken(block)));
  const rest: IndexBlock[] = [];
  for (const [i, block] of blocks.entries()) {
    // The blank lines between entries would otherwise pile up, and fill the index by themselves.
    const isExtraBlank = taken.has(blocks[i - 1]) && isBlank(block) && (rest.length === 0 || isBlank(rest.at(-1)));
    if (!taken.has(block) && !isExtraBlank) rest.push(block);
  }
  const leaving = blocks.filter((block) => taken.has(block));
  return { rest: joinBlocks(withoutUnusedDefinitions(rest, leaving)), taken: leaving.map(inlineReferences) };
}

/** If prose alone is too long, moves the entries that must stay above it, and lists the notes it links to on a page. */
async function handleProseOverflow(draft: Draft, dir: string, index: string, written: Set<string>, keep?: string) {
  const file = indexPath(dir);
  const { rest, taken } = extractEntries(dir, index, (block) => mustStay(dir, block, keep));
  const reordered =
    taken.length > 0 ? insertAtTop(file, rest, taken.map((text) => withLineEnd(text, "\n")).join("")) : rest;
  await draft.write(file, reordered);
  const pages = (await readIndexFiles(draft, dir)).slice(1);
  const listed = new Set(pages.flatMap(findLinkTargets));
  const entries: string[] = [];
  for (const target of new Set(findLinkTargets({ path: file, text: rest }))) {
    if (listed.has(target) || !isNoteFile(dir, target) || !(await draft.exists(target))) continue;
    entries.push(formatEntry(dir, target, "", noteName(dir, target).replace(/[[\]]/g, "")));
  }
  return moveEntriesToPages(draft, dir, reordered, entries, written);
}

/** Moves entries out until the index is at 70%. The entry for the file `keep` stays. */
export async function foldIndex(draft: Draft, dir: string, keep?: string): Promise<Folding | undefined> {
  let index = (await draft.read(indexPath(dir))) ?? "";
  let size = await loadIndex(index);
  const queue = (await rankMovableEntries(draft, dir, parseBlocks(indexPath(dir), index), keep)).reverse();
  const written = new Set<string>();
  let moved = 0;
  // Links to new pages take room too, so it may take a second round.
  while (size.fill > TARGET_FILL && queue.length > 0) {
    const leaving = new Set<string>();
    for (let { lines, chars } = size; fillRatio(lines, chars) > TARGET_FILL && queue.length > 0; ) {
      const { text = "", lines: freed = 0 } = queue.pop() ?? {};
      leaving.add(text.trimEnd());
      [lines, chars] = [lines - freed, chars - text.length];
    }
    const { rest, taken } = extractEntries(dir, index, ({ text }) => leaving.has(text.trimEnd()));
    index = await moveEntriesToPages(draft, dir, rest, taken, written);
    moved += taken.length;
    size = await loadIndex(index);
  }
  if (size.cut) index = await handleProseOverflow(draft, dir, index, written, keep);
  await draft.write(indexPath(dir), index);
  const cutLines = (await loadIndex(index)).cut?.lines.length ?? 0;
  return moved > 0 || cutLines > 0 ? { moved, pages: [...written], cutLines } : undefined;
}
