// Merges two versions of a memory folder. Texts in, texts out.
import path from "node:path";
import { fingerprint } from "../../changes/fingerprint.ts";
import { formatLink } from "../../markdown/links.ts";
import { describe, splitNote } from "../../notes/format.ts";
import { hookOf, joined, parseBlocks, subjectOf } from "../../notes/index/entries.ts";
import { replaceLinks } from "../../notes/index/unlist.ts";
import { indexPath, isNoteFile } from "../../notes/names.ts";
import { treePath } from "../link.ts";
import { folded, objectionTo, type Texts } from "../portable.ts";
import { entriesIn, indexFilesIn, mergeIndex, wordsOf } from "./index-files.ts";
import type { Sides } from "./lines.ts";
import { mend } from "./mend.ts";
import { mergeNote } from "./note.ts";

export interface Merged {
  texts: Texts;
  /** For each file in conflict, the file that has our text. For the index, that is itself. */
  conflicts: Map<string, string>;
}

/** Its name follows from the text, so a sync that is run again makes no second copy. */
function copyPath(dir: string, file: string, text: string, isFree: (file: string) => boolean): string {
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
  const displaced: Texts = new Map();
  // Theirs come first, and so keep a name that is ours too in other case.
  for (const file of new Set([...theirs.keys(), ...ours.keys()])) {
    if (!isNoteFile(dir, file)) continue;
    const [was, our, their] = [base.get(file), ours.get(file), theirs.get(file)];
    let text = our === was ? their : their === was || their === our ? our : (their ?? our);
    if (our !== undefined && their !== undefined && new Set([was, our, their]).size === 3) {
      const merged = await mergeNote(was, our, their);
      const fits = merged !== undefined && !objectionTo(treePath(dir, file), Buffer.byteLength(merged));
      if (fits) text = merged;
      else displaced.set(file, our);
    }
    if (text === undefined) continue;
    if (taken.has(folded(file))) displaced.set(file, text);
    else texts.set(file, text);
    taken.add(folded(file));
  }
  for (const [file, text] of displaced) {
    const copy = copyPath(dir, file, text, (name) => (texts.get(name) ?? text) === text);
    texts.set(copy, text);
    conflicts.set(file, copy);
  }
  return { texts, conflicts };
}

/** What we wrote in the index about a text that moved to a copy goes with it. */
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

/** The base of the index, without the entries of notes whose deletion lost to an edit, which so keep their place. */
function indexBase(dir: string, { base, ours, theirs }: Sides<Texts>, merged: Texts): Texts {
  // A missing index is an accident, and no wish to be rid of its entries.
  if (!theirs.has(indexPath(dir))) return new Map();
  const index = indexFilesIn(dir, base);
  const revived = new Set([...base.keys()].filter((file) => merged.has(file) && !(ours.has(file) && theirs.has(file))));
  for (const [file, text] of revived.size > 0 ? index : []) {
    index.set(file, joined(parseBlocks(file, text).filter((block) => !revived.has(subjectOf(block) ?? ""))));
  }
  return index;
}

/** A note that `base` lacks is new on each side that has it, so nothing is deleted without a base. */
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
