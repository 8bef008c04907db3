import type { Draft } from "../../changes/draft.ts";
import { detectLineEnd, withLineEnd } from "../../markdown/lines.ts";
import { indexPath, isNoteFile, noteName } from "../names.ts";
import { entryTarget, formatEntry, joinBlocks, parseBlocks } from "./entries.ts";
import type { Folding } from "./fold.ts";
import { insertEntry } from "./insert-lines.ts";
import { loadIndex, NEARLY_FULL } from "./limits.ts";

/** Claude Code uses these subfolders for files that are not notes. */
export const NON_NOTE_FOLDERS = /^(logs|sessions|team)\//;

/** Builds a missing MEMORY.md as Claude Code would, and adds the notes that Claude Code would leave out. */
async function startIndex(draft: Draft, dir: string): Promise<string> {
  const [{ deriveIndex }, { readNoteAt }] = await Promise.all([import("./derive.ts"), import("../read.ts")]);
  let { text, unlisted } = await deriveIndex(draft.store, dir);
  for (const file of unlisted.filter((file) => isNoteFile(dir, file) && !NON_NOTE_FOLDERS.test(noteName(dir, file)))) {
    const parsed = await readNoteAt(draft.store, dir, file).catch(() => undefined);
    text += `${formatEntry(dir, file, parsed?.note.description ?? "")}\n`;
  }
  return text;
}

export interface NewEntry {
  /** The path of the note. */
  path: string;
  text: string;
  type?: string | null;
}

/** Adds each entry to MEMORY.md, replacing an existing entry for the same note. */
export async function putEntries(draft: Draft, dir: string, entries: NewEntry[]): Promise<void> {
  if (entries.length === 0) return;
  const file = indexPath(dir);
  const before = (await draft.read(file)) ?? (await startIndex(draft, dir));
  const remaining = new Map(entries.map((entry) => [entry.path, entry]));
  const blocks = parseBlocks(file, before).map((block) => {
    const entry = remaining.get(block.targets[0] ?? "");
    if (!entry || !entryTarget(block)) return block;
    remaining.delete(entry.path);
    return { ...block, text: withLineEnd(entry.text, detectLineEnd(before)) };
  });
  let index = joinBlocks(blocks);
  const added = [...remaining.values()];
  for (const [i, type] of [...new Set(added.map((entry) => entry.type))].entries()) {
    const lines = added.flatMap((entry) => (entry.type === type ? [withLineEnd(entry.text, "\n")] : []));
    index = insertEntry(file, i === 0 ? blocks : parseBlocks(file, index), lines.join(""), type);
  }
  await draft.write(file, index);
}

/** The code for folding is loaded only when it is needed, because it imports the YAML parser. */
export async function foldIfNeeded(draft: Draft, dir: string, keep?: string): Promise<Folding | undefined> {
  if ((await loadIndex((await draft.read(indexPath(dir))) ?? "")).fill < NEARLY_FULL) return undefined;
  return (await import("./fold.ts")).foldIndex(draft, dir, keep);
}
