// Repairs the index after a merge, so that it links to every note, lists no deleted note, and fits its size limits.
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

/** Presents the merged texts as a store, so that folding also sees the notes that are not written yet. */
function createReader(texts: Texts): StoreReader {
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

/** Folding only moves entries. If two machines' prose together is too long, this moves the last lines to a page. */
async function moveOverflowToPage(draft: Draft, dir: string): Promise<void> {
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
  await draft.write(file, await shelve(draft, dir, joined(blocks.slice(0, end)), rest));
}

/** Modifies `texts` in place. `known` has each note's earlier entry, which is reused if the note needs one again. */
export async function mend(
  dir: string,
  texts: Texts,
  gone: string[],
  known: Map<string | undefined, string>,
): Promise<void> {
  const reader = createReader(texts);
  async function step(change: (draft: Draft) => Promise<void>): Promise<void> {
    const draft = new Draft(reader);
    await change(draft);
    await keepWithinLimits(draft, dir);
    for (const { path, after } of draft.plan()) setText(texts, path, after);
  }

  const emptied = [...texts].flatMap(([file, text]) => (pageAt(dir, file) && isEmptyPage(text) ? file : []));
  for (const page of emptied) texts.delete(page);
  await step((draft) => unlist(draft, dir, new Set([...gone, ...emptied])));
  // If neither side has a MEMORY.md, Claude Code builds its own from the notes.
  if (!texts.has(indexPath(dir))) return;
  await step(async (draft) => {
    const entries = [];
    for (const path of await traceLinks(dir, texts)) {
      const { type, description = "" } = (await readNoteAt(reader, dir, path))?.note ?? {};
      // Every session loads the index, and a description may hold a secret, or part of one.
      const summary = (await secretIn(dir, path, texts.get(path) ?? "")) ? "" : description;
      entries.push({ path, type, text: known.get(path) ?? entryFor(dir, path, summary) });
    }
    await putEntries(draft, dir, entries);
  });
  await step((draft) => moveOverflowToPage(draft, dir));
}
