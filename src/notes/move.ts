import path from "node:path";
import { commit } from "../changes/commit.ts";
import type { Draft } from "../changes/draft.ts";
import { fingerprint } from "../changes/fingerprint.ts";
import { CarryoverError } from "../system/errors.ts";
import { normaliseCase, storedPath } from "../system/spelling.ts";
import type { NoteFolder } from "./folder.ts";
import type { Note } from "./format.ts";
import { foldIfNeeded, type NewEntry, putEntries } from "./index/add-entries.ts";
import { entryTarget, formatEntry, inlineReferences } from "./index/entries.ts";
import type { Folding } from "./index/fold.ts";
import { readEntriesByTarget } from "./index/pages.ts";
import { redirectLink, replaceLinks } from "./index/rewrite-links.ts";
import { indexPath, isNoteFile, noteName } from "./names.ts";
import { findNotes, type NoteWithText } from "./read.ts";
import { removeNotes } from "./remove.ts";
import { resolveInside } from "./resolve-path.ts";

export interface Moved {
  /** The notes, with their new names and paths. */
  notes: Note[];
  dir: string;
  change?: string;
  folding?: Folding;
}

/** Maps each note's path to its new one. A note keeps its name, unless a different note has that name there. */
async function pickDestinations(draft: Draft, dir: string, notes: NoteWithText[]): Promise<Map<string, string>> {
  const [newPaths, taken] = [new Map<string, string>(), new Set<string>()];
  // Names that differ only in case count as one, because they are one file on many disks.
  const existing = new Map((await draft.store.changes(dir)).files.map(({ path }) => [normaliseCase(path), path]));
  for (const { note, text } of notes) {
    for (let name = note.name; ; name += `-${fingerprint(text).slice(0, 6)}`) {
      const key = normaliseCase(path.resolve(dir, `${name}.md`));
      const file = resolveInside(dir, existing.get(key) ?? `${name}.md`);
      if (taken.has(key) || !isNoteFile(dir, file) || ![null, text].includes(await draft.read(file))) continue;
      taken.add(key);
      newPaths.set(note.path, file);
      break;
    }
  }
  return newPaths;
}

/** Drafts moving notes from one memory folder to another. Their index entries move unchanged. */
export async function draftMove(
  draft: Draft,
  from: string,
  to: string,
  notes: NoteWithText[],
): Promise<Omit<Moved, "change">> {
  const newPaths = await pickDestinations(draft, to, notes);
  /** Links to notes that also move are redirected. Links to notes that stay behind become plain text. */
  const updateLinks = (file: string, newFile: string, text: string): string =>
    replaceLinks(file, text, (target, link) => {
      const place = newPaths.get(target);
      if (!place) return isNoteFile(from, target) && link.form !== "wiki" ? link.label : undefined;
      return path.resolve(newFile, "..", link.target) === place ? undefined : redirectLink(newFile, link, place);
    });

  const [listed, listedThere] = [await readEntriesByTarget(draft, from), await readEntriesByTarget(draft, to)];
  const entries: NewEntry[] = [];
  const moved: Note[] = [];
  for (const { note, text } of notes) {
    const file = newPaths.get(note.path) ?? note.path;
    await draft.write(file, updateLinks(note.path, file, text));
    await draft.setAttributes(file, { movedFrom: note.path, modified: (await draft.store.stat(note.path))?.modified });
    const block = listed.get(note.path)?.block;
    const entry =
      block && entryTarget(block)
        ? updateLinks(indexPath(from), indexPath(to), inlineReferences(block))
        : formatEntry(to, file, note.description);
    if (!listedThere.has(file)) entries.push({ path: file, text: entry, type: note.type });
    moved.push({ ...note, name: noteName(to, file), path: file });
  }
  await putEntries(draft, to, entries);
  const folding = await foldIfNeeded(draft, to, moved.at(-1)?.path);
  await removeNotes(draft, from, [...newPaths.keys()]);
  await foldIfNeeded(draft, from);
  return { notes: moved, dir: to, folding };
}

export async function move({ store, dir, actor }: NoteFolder, names: string[], to: string): Promise<Moved> {
  if (storedPath(to) === storedPath(dir)) {
    throw new CarryoverError("bad-input", `The notes would stay in the same memory folder, ${dir}.`, {
      hint: "Name another project, or a global note.",
    });
  }
  const { result, change } = await commit(store, { folders: [dir, to], actor, action: "move" }, async (draft) =>
    draftMove(draft, dir, to, await findNotes(draft.store, dir, names)),
  );
  return { ...result, change: change?.id };
}
