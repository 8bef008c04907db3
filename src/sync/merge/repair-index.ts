// Repairs the index after a merge, so that it links to every note, lists no deleted note, and fits its size limits.
import { Draft } from "../../changes/draft.ts";
import type { StoreReader } from "../../changes/store.ts";
import { countLineEnds } from "../../markdown/lines.ts";
import { foldIfNeeded, putEntries } from "../../notes/index/add-entries.ts";
import { formatEntry, joinBlocks, parseBlocks } from "../../notes/index/entries.ts";
import { fillRatio, loadIndex, TARGET_FILL } from "../../notes/index/limits.ts";
import { isEmptyPage } from "../../notes/index/pages.ts";
import { removeFromIndex } from "../../notes/index/rewrite-links.ts";
import { findUnreachableNotes } from "../../notes/index/unreachable.ts";
import { moveEntriesToPages } from "../../notes/index/write-pages.ts";
import { indexPath, parsePagePath } from "../../notes/names.ts";
import { readNoteAt } from "../../notes/read.ts";
import { describeSecret } from "../local-files.ts";
import { type FileTexts, setText } from "../syncable.ts";

/** Presents the merged texts as a store, so that folding also sees the notes that are not written yet. */
function readerOfTexts(texts: FileTexts): StoreReader {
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
    return fillRatio(lines, chars) > TARGET_FILL;
  });
  while (end > 0 && blocks[end]?.ignored && blocks[end - 1]?.ignored) end--;
  const rest = blocks.slice(end).map((block) => block.text);
  await draft.write(file, await moveEntriesToPages(draft, dir, joinBlocks(blocks.slice(0, end)), rest));
}

/** Modifies `texts` in place. If a note needs an entry again, its entry in `earlierEntries` is reused. */
export async function repairMergedIndex(
  dir: string,
  texts: FileTexts,
  gone: string[],
  earlierEntries: Map<string | undefined, string>,
): Promise<void> {
  const reader = readerOfTexts(texts);
  async function step(change: (draft: Draft) => Promise<void>): Promise<void> {
    const draft = new Draft(reader);
    await change(draft);
    await foldIfNeeded(draft, dir);
    for (const { path, after } of draft.plan()) setText(texts, path, after);
  }

  const emptied = [...texts].flatMap(([file, text]) => (parsePagePath(dir, file) && isEmptyPage(text) ? file : []));
  for (const page of emptied) texts.delete(page);
  await step((draft) => removeFromIndex(draft, dir, new Set([...gone, ...emptied])));
  // If neither side has a MEMORY.md, Claude Code builds its own from the notes.
  if (!texts.has(indexPath(dir))) return;
  await step(async (draft) => {
    const entries = [];
    for (const path of await findUnreachableNotes(dir, texts)) {
      const { type, description = "" } = (await readNoteAt(reader, dir, path))?.note ?? {};
      // Every session loads the index, and a description may contain a secret, or part of one.
      const summary = (await describeSecret(dir, path, texts.get(path) ?? "")) ? "" : description;
      entries.push({ path, type, text: earlierEntries.get(path) ?? formatEntry(dir, path, summary) });
    }
    await putEntries(draft, dir, entries);
  });
  await step((draft) => moveOverflowToPage(draft, dir));
}
