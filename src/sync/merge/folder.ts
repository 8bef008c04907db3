// Merges two versions of a memory folder in memory, without touching the disk.

import path from "node:path";
import { fingerprint } from "../../changes/fingerprint.ts";
import { formatLink } from "../../markdown/links.ts";
import { deriveDescription } from "../../notes/format.ts";
import { entryTarget, escapeDescription, type IndexBlock, joinBlocks, parseBlocks } from "../../notes/index/entries.ts";
import { replaceLinks } from "../../notes/index/rewrite-links.ts";
import { indexPath, isNoteFile } from "../../notes/names.ts";
import { splitNote } from "../../notes/split.ts";
import { normaliseCase } from "../../system/spelling.ts";
import { type FileTexts, whyNotSyncable } from "../syncable.ts";
import { treePath } from "../synced-commit.ts";
import { collectEntries, entryText, mergeIndex, pickIndexFiles } from "./index-files.ts";
import { mapSides, type Sides } from "./lines.ts";
import { mergeNote } from "./note.ts";
import { repairMergedIndex } from "./repair-index.ts";

export interface MergedFolder {
  texts: FileTexts;
  /** Maps each conflicting file to the copy that has our text. The index keeps both texts, so it maps to itself. */
  conflicts: Map<string, string>;
}

/** Names a conflict copy after its text, so that repeating a sync does not make a second copy. */
function conflictCopyPath(dir: string, file: string, text: string, isFree: (file: string) => boolean): string {
  for (let salt = ""; ; salt += " ") {
    const suffix = `conflict-${fingerprint(text + salt).slice(0, 6)}.md`;
    const beside = file.replace(/\.md$/, `-${suffix}`);
    const copy = whyNotSyncable(treePath(dir, beside), 0) ? path.join(dir, suffix) : beside;
    if (isFree(copy)) return copy;
  }
}

async function mergeNotes(dir: string, { base, ours, theirs }: Sides<FileTexts>): Promise<MergedFolder> {
  const { texts, conflicts }: MergedFolder = { texts: new Map(), conflicts: new Map() };
  const taken = new Set<string>();
  const needCopies: FileTexts = new Map();
  // Their notes come first, so theirs keeps the name when two names differ only in case.
  for (const file of new Set([...theirs.keys(), ...ours.keys()])) {
    if (!isNoteFile(dir, file)) continue;
    const [original, our, their] = [base.get(file), ours.get(file), theirs.get(file)];
    let text = our === original ? their : their === original || their === our ? our : (their ?? our);
    if (our !== undefined && their !== undefined && new Set([original, our, their]).size === 3) {
      const merged = await mergeNote(original, our, their);
      const fits = merged !== undefined && !whyNotSyncable(treePath(dir, file), Buffer.byteLength(merged));
      if (fits) text = merged;
      else needCopies.set(file, our);
    }
    if (text === undefined) continue;
    if (taken.has(normaliseCase(file))) needCopies.set(file, text);
    else texts.set(file, text);
    taken.add(normaliseCase(file));
  }
  for (const [file, text] of needCopies) {
    const copy = conflictCopyPath(dir, file, text, (name) => (texts.get(name) ?? text) === text);
    texts.set(copy, text);
    conflicts.set(file, copy);
  }
  return { texts, conflicts };
}

/** Points our own index entries at the conflict copies, since those now have the texts that the entries describe. */
function linkToConflictCopies(dir: string, index: Sides<FileTexts>, conflicts: MergedFolder["conflicts"]): FileTexts {
  if (conflicts.size === 0) return index.ours;
  const shared = new Set([...collectEntries(dir, index.base).keys(), ...collectEntries(dir, index.theirs).keys()]);
  const redirect = (file: string, text: string): string =>
    replaceLinks(file, text, (target, { label }) => {
      const copy = conflicts.get(target);
      return copy && formatLink(`${label} (other version)`, treePath(dir, copy));
    });
  const isOurs = (block: IndexBlock) => entryTarget(block) && !shared.has(entryText(block));
  const result: FileTexts = new Map();
  for (const [file, text] of index.ours) {
    const blocks = parseBlocks(file, text).map((block) => (isOurs(block) ? redirect(file, block.text) : block.text));
    result.set(file, blocks.join(""));
  }
  return result;
}

/** Returns the index's merge base. If an edit won over a deletion, the note's entry is left out so that it survives. */
function indexBase(dir: string, { base, ours, theirs }: Sides<FileTexts>, merged: FileTexts): FileTexts {
  // A missing index is an accident, and not a request to delete its entries.
  if (!theirs.has(indexPath(dir))) return new Map();
  const index = pickIndexFiles(dir, base);
  const revived = new Set([...base.keys()].filter((file) => merged.has(file) && !(ours.has(file) && theirs.has(file))));
  for (const [file, text] of revived.size > 0 ? index : []) {
    index.set(file, joinBlocks(parseBlocks(file, text).filter((block) => !revived.has(entryTarget(block) ?? ""))));
  }
  return index;
}

/** A note that is not in `base` counts as new on each side that has it, so nothing is deleted without a base. */
export async function mergeFolder(dir: string, sides: Sides<FileTexts>): Promise<MergedFolder> {
  const { texts, conflicts } = await mergeNotes(dir, sides);
  const { base: original, ours, theirs } = mapSides(sides, (side) => pickIndexFiles(dir, side));
  const base = indexBase(dir, sides, texts);
  const index = { base, ours: linkToConflictCopies(dir, { base, ours, theirs }, conflicts), theirs };
  const { files, disputed } = await mergeIndex(dir, index, (entry, side) => {
    const { body } = splitNote(sides[side].get(entryTarget(entry) ?? "") ?? "");
    return body.trim() !== "" && entryText(entry).endsWith(escapeDescription(deriveDescription(body)));
  });
  for (const [file, text] of files) texts.set(file, text);
  if (disputed) conflicts.set(indexPath(dir), indexPath(dir));
  const gone = Object.values(sides).flatMap((side: FileTexts) => [...side.keys()].filter((file) => !texts.has(file)));
  const entries = [original, ours, theirs].flatMap((side) => [...collectEntries(dir, side)]);
  await repairMergedIndex(dir, texts, gone, new Map(entries.map(([text, entry]) => [entryTarget(entry), text])));
  return { texts, conflicts };
}
