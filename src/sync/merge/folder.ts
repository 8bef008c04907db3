// Merges two versions of a memory folder in memory, without touching the disk.
import path from "node:path";
import { fingerprint } from "../../changes/fingerprint.ts";
import { formatLink } from "../../markdown/links.ts";
import { describe, splitNote } from "../../notes/format.ts";
import { hookOf, joined, parseBlocks, subjectOf } from "../../notes/index/entries.ts";
import { replaceLinks } from "../../notes/index/unlist.ts";
import { indexPath, isNoteFile } from "../../notes/names.ts";
import { folded, objectionTo, type Texts } from "../portable.ts";
import { treePath } from "../synced-commit.ts";
import { entriesIn, indexFilesIn, mergeIndex, wordsOf } from "./index-files.ts";
import type { Sides } from "./lines.ts";
import { mend } from "./mend.ts";
import { mergeNote } from "./note.ts";

export interface Merged {
  texts: Texts;
  /** Maps each conflicting file to the copy that has our text. The index keeps both texts, so it maps to itself. */
  conflicts: Map<string, string>;
}

/** Names a conflict copy after its text, so that repeating a sync does not make a second copy. */
function conflictCopyPath(dir: string, file: string, text: string, isFree: (file: string) => boolean): string {
  for (let salt = ""; ; salt += " ") {
    const ending = `conflict-${fingerprint(text + salt).slice(0, 6)}.md`;
    const beside = file.replace(/\.md$/, `-${ending}`);
    const copy = objectionTo(treePath(dir, beside), 0) ? path.join(dir, ending) : beside;
    if (isFree(copy)) return copy;
  }
}

async function mergeNotes(dir: string, { base, ours, theirs }: Sides<Texts>): Promise<Merged> {
  const { texts, conflicts }: Merged = { texts: new Map(), conflicts: new Map() };
  const taken = new Set<string>();
  const needCopies: Texts = new Map();
  // Their notes come first, so theirs keeps the name when two names differ only in case.
  for (const file of new Set([...theirs.keys(), ...ours.keys()])) {
    if (!isNoteFile(dir, file)) continue;
    const [original, our, their] = [base.get(file), ours.get(file), theirs.get(file)];
    let text = our === original ? their : their === original || their === our ? our : (their ?? our);
    if (our !== undefined && their !== undefined && new Set([original, our, their]).size === 3) {
      const merged = await mergeNote(original, our, their);
      const fits = merged !== undefined && !objectionTo(treePath(dir, file), Buffer.byteLength(merged));
      if (fits) text = merged;
      else needCopies.set(file, our);
    }
    if (text === undefined) continue;
    if (taken.has(folded(file))) needCopies.set(file, text);
    else texts.set(file, text);
    taken.add(folded(file));
  }
  for (const [file, text] of needCopies) {
    const copy = conflictCopyPath(dir, file, text, (name) => (texts.get(name) ?? text) === text);
    texts.set(copy, text);
    conflicts.set(file, copy);
  }
  return { texts, conflicts };
}

/** Points our own index entries at the conflict copies, since those now have the texts that the entries describe. */
function withCopiesListed(dir: string, index: Sides<Texts>, conflicts: Merged["conflicts"]): Texts {
  if (conflicts.size === 0) return index.ours;
  const shared = new Set([...entriesIn(dir, index.base).keys(), ...entriesIn(dir, index.theirs).keys()]);
  const redirect = (file: string, text: string): string =>
    replaceLinks(file, text, (target, { label }) => {
      const copy = conflicts.get(target);
      return copy && formatLink(`${label} (other version)`, treePath(dir, copy));
    });
  return new Map(
    [...index.ours].map(([file, text]) => {
      const blocks = parseBlocks(file, text).map((block) =>
        subjectOf(block) && !shared.has(wordsOf(block)) ? { ...block, text: redirect(file, block.text) } : block,
      );
      return [file, joined(blocks)];
    }),
  );
}

/** Returns the index's merge base. If an edit won over a deletion, the note's entry is left out so that it survives. */
function indexBase(dir: string, { base, ours, theirs }: Sides<Texts>, merged: Texts): Texts {
  // A missing index is an accident, and not a request to delete its entries.
  if (!theirs.has(indexPath(dir))) return new Map();
  const index = indexFilesIn(dir, base);
  const revived = new Set([...base.keys()].filter((file) => merged.has(file) && !(ours.has(file) && theirs.has(file))));
  for (const [file, text] of revived.size > 0 ? index : []) {
    index.set(file, joined(parseBlocks(file, text).filter((block) => !revived.has(subjectOf(block) ?? ""))));
  }
  return index;
}

/** A note that is not in `base` counts as new on each side that has it, so nothing is deleted without a base. */
export async function mergeFolder(dir: string, sides: Sides<Texts>): Promise<Merged> {
  const { texts, conflicts } = await mergeNotes(dir, sides);
  const [ours, theirs] = [indexFilesIn(dir, sides.ours), indexFilesIn(dir, sides.theirs)];
  const base = indexBase(dir, sides, texts);
  const index = { base, ours: withCopiesListed(dir, { base, ours, theirs }, conflicts), theirs };
  const { files, disputed } = await mergeIndex(dir, index, (entry, side) => {
    const { body } = splitNote(sides[side].get(subjectOf(entry) ?? "") ?? "");
    return body.trim() !== "" && wordsOf(entry).endsWith(hookOf(describe(body)));
  });
  for (const [file, text] of files) texts.set(file, text);
  if (disputed) conflicts.set(indexPath(dir), indexPath(dir));
  const gone = Object.values(sides).flatMap((side: Texts) => [...side.keys()].filter((file) => !texts.has(file)));
  const entries = [indexFilesIn(dir, sides.base), ours, theirs].flatMap((side) => [...entriesIn(dir, side)]);
  await mend(dir, texts, gone, new Map(entries.map(([words, entry]) => [subjectOf(entry), words])));
  return { texts, conflicts };
}
