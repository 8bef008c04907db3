// An editor or the web page opens a whole file, and later saves it if nothing else has changed it meanwhile.
import { commitToFolder } from "../changes/commit.ts";
import type { StoreReader } from "../changes/store.ts";
import { CarryoverError } from "../system/errors.ts";
import { normaliseCase } from "../system/spelling.ts";
import type { NoteFolder } from "./folder.ts";
import { updateModifiedField } from "./format.ts";
import { foldIfNeeded } from "./index/add-entries.ts";
import type { Folding } from "./index/fold.ts";
import { checkNewName, indexPath, isIndexFile, nameTakenError, noteName } from "./names.ts";
import { findNote } from "./read.ts";
import { resolveNotePath } from "./resolve-path.ts";
import { rewriteNote } from "./update.ts";
import { validateText } from "./validate.ts";

export interface FileText {
  path: string;
  text: string;
}

export interface Edited {
  path: string;
  /** This is undefined if the text was unchanged. */
  change?: string;
  folding?: Folding;
}

export function requireSameText(current: FileText, openedText: string): void {
  if (current.text === openedText) return;
  throw new CarryoverError("conflict", `${current.path} was changed by something else in the meantime.`, {
    hint: "Nothing was saved. Open it again, and make your edit there.",
  });
}

/** Reads a note, `MEMORY.md` or an index page. */
export async function openText(store: StoreReader, dir: string, name: string): Promise<FileText> {
  const path = /^MEMORY(\.md)?$/.test(name) ? indexPath(dir) : resolveNotePath(dir, name);
  if (isIndexFile(dir, path)) return { path, text: (await store.read(path)) ?? "" };
  const { note, text } = await findNote(store, dir, name);
  return { path: note.path, text };
}

export async function createText(folder: NoteFolder, name: string, text: string): Promise<Edited> {
  const { dir } = folder;
  const path = resolveNotePath(dir, name);
  checkNewName(noteName(dir, path));
  await validateText(name);
  await validateText(text);
  return commitToFolder(folder, "remember", async (draft) => {
    // Some disks take two spellings of a name for one file, so a sync could not keep both.
    const { files } = await draft.store.changes(dir);
    const taken = files.find((file) => normaliseCase(file.path) === normaliseCase(path))?.path;
    if (taken || (await draft.exists(path))) throw nameTakenError(noteName(dir, taken ?? path));
    await rewriteNote(draft, dir, path, updateModifiedField(text));
    return { path, folding: await foldIfNeeded(draft, dir, path) };
  });
}

export async function saveText(folder: NoteFolder, name: string, text: string, openedText: string): Promise<Edited> {
  const { dir } = folder;
  await validateText(text, openedText);
  return commitToFolder(folder, "edit", async (draft) => {
    const { path } = await openText(draft.store, dir, name);
    requireSameText({ path, text: (await draft.read(path)) ?? "" }, openedText);
    if (text === openedText) return { path };
    if (isIndexFile(dir, path)) await draft.write(path, text);
    else await rewriteNote(draft, dir, path, updateModifiedField(text));
    return { path, folding: await foldIfNeeded(draft, dir, path) };
  });
}
