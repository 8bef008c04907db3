// Makes a merged folder sound: no entry for a note that went, every note within reach, and the index within its limits.
import { Draft } from "../../changes/draft.ts";
import type { StoreReader } from "../../changes/store.ts";
import { entryFor } from "../../notes/index/entries.ts";
import { keepWithinLimits, putEntries } from "../../notes/index/list.ts";
import { isEmptyPage } from "../../notes/index/pages.ts";
import { traceLinks } from "../../notes/index/reach.ts";
import { unlist } from "../../notes/index/unlist.ts";
import { indexPath, pageAt } from "../../notes/names.ts";
import { readNoteAt } from "../../notes/read.ts";
import type { Texts } from "../portable.ts";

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

export function applyTo(texts: Texts, changes: Iterable<readonly [string, string | null]>): Texts {
  for (const [file, text] of changes) {
    if (text === null) texts.delete(file);
    else texts.set(file, text);
  }
  return texts;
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
    applyTo(
      texts,
      draft.plan().map(({ path, after }) => [path, after] as const),
    );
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
      entries.push({ path, type, text: known.get(path) ?? entryFor(dir, path, description) });
    }
    await putEntries(draft, dir, entries);
  });
}
