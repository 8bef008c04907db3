// Makes a merged folder sound: no entry for a note that went, every note within reach, and the index within its limits.
import { Draft } from "../../changes/draft.ts";
import type { StoreReader } from "../../changes/store.ts";
import { countLineEnds } from "../../markdown/lines.ts";
import { entryFor, joined, parseBlocks } from "../../notes/index/entries.ts";
import { keepWithinLimits, putEntries } from "../../notes/index/list.ts";
import { isEmptyPage } from "../../notes/index/pages.ts";
import { traceLinks } from "../../notes/index/reach.ts";
import { shelve } from "../../notes/index/shelve.ts";
import { unlist } from "../../notes/index/unlist.ts";
import { fillOf, loadIndex, PRUNED } from "../../notes/index-limits.ts";
import { indexPath, pageAt } from "../../notes/names.ts";
import { readNoteAt } from "../../notes/read.ts";
import { secretIn } from "../local.ts";
import { setText, type Texts } from "../portable.ts";

/** The folder as it will be, so that folding weighs the notes that have yet to be written like the rest. */
function readerOf(texts: Texts): StoreReader {
  const modified = new Date().toISOString();
  const stored = (path: string) => ({ path, version: "", modified, size: 0 });
  return {
    read: async (path) => texts.get(path) ?? null,
    stat: async (path) => (texts.has(path) ? stored(path) : null),
    list: async () => [...texts.keys()].map(stored),
    changes: async () => ({ files: [...texts.keys()].map(stored), removed: [], complete: true, cursor: "" }),
    history: async () => [],
    drift: async () => [],
  };
}

/** Folding moves only entries. Where other lines still overflow, as two machines' together may, the last go to pages. */
async function spill(draft: Draft, dir: string): Promise<void> {
  const file = indexPath(dir);
  const text = (await draft.read(file)) ?? "";
  if (!(await loadIndex(text)).cut) return;
  const blocks = parseBlocks(file, text);
  let [lines, chars] = [0, 0];
  let end = blocks.findIndex((block) => {
    [lines, chars] = [lines + countLineEnds(block.text), chars + block.text.length];
    return fillOf(lines, chars) > PRUNED;
  });
  while (end > 0 && blocks[end]?.inert && blocks[end - 1]?.inert) end--;
  const rest = blocks.slice(end).map((block) => block.text);
  await draft.write(file, await shelve(draft, dir, joined(blocks.slice(0, end)), rest, 1, new Set()));
}

/** Changes `texts`. `known` has the entry that a note had on either side, for when it needs one again. */
export async function mend(
  dir: string,
  texts: Texts,
  gone: string[],
  known: Map<string | undefined, string>,
): Promise<void> {
  const reader = readerOf(texts);
  async function step(change: (draft: Draft) => Promise<void>): Promise<void> {
    const draft = new Draft(reader);
    await change(draft);
    await keepWithinLimits(draft, dir);
    for (const { path, after } of draft.plan()) setText(texts, path, after);
  }

  const emptied = [...texts].flatMap(([file, text]) => (pageAt(dir, file) && isEmptyPage(text) ? file : []));
  for (const page of emptied) texts.delete(page);
  await step((draft) => unlist(draft, dir, new Set([...gone, ...emptied])));
  // With no MEMORY.md on either side, Claude Code makes its own from the notes.
  if (!texts.has(indexPath(dir))) return;
  await step(async (draft) => {
    const entries = [];
    for (const path of (await traceLinks(dir, texts)).unreached) {
      const { type, description = "" } = (await readNoteAt(reader, dir, path))?.note ?? {};
      // Every session loads the index, and a description may hold a secret, or part of one.
      const words = (await secretIn(dir, path, texts.get(path) ?? "")) ? "" : description;
      entries.push({ path, type, text: known.get(path) ?? entryFor(dir, path, words) });
    }
    await putEntries(draft, dir, entries);
  });
  await step((draft) => spill(draft, dir));
}
