// An editor or the web page opens a whole file, and later saves it if nothing else has changed it meanwhile.
import { commit } from "../changes/commit.ts";
import type { StoreReader } from "../changes/store.ts";
import { CarryoverError } from "../system/errors.ts";
import type { NoteFolder } from "./folder.ts";
import { updateModifiedField } from "./format.ts";
import { foldIfNeeded } from "./index/add-entries.ts";
import type { Folding } from "./index/fold.ts";
import { checkNewName, indexPath, isIndexFile, nameTakenError, noteName } from "./names.ts";
import { findNote, resolveNotePath } from "./read.ts";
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

export async function createText({ store, dir, actor }: NoteFolder, name: string, text: string): Promise<Edited> {
  const path = resolveNotePath(dir, name);
  checkNewName(noteName(dir, path));
  await validateText(name);
  await validateText(text);
  const { result, change } = await commit(store, { folders: [dir], actor, action: "remember" }, async (draft) => {
    if (await draft.exists(path)) throw nameTakenError(noteName(dir, path));
    await rewriteNote(draft, dir, path, updateModifiedField(text));
    return { path, folding: await foldIfNeeded(draft, dir, path) };
  });
  return { ...result, change: change?.id };
}

export async function saveText(
  { store, dir, actor }: NoteFolder,
  name: string,
  text: string,
  openedText: string,
): Promise<Edited> {
  await validateText(text, openedText);
  const { result, change } = await commit(store, { folders: [dir], actor, action: "edit" }, async (draft) => {
    const { path } = await openText(draft.store, dir, name);
    requireSameText({ path, text: (await draft.read(path)) ?? "" }, openedText);
    if (text === openedText) return { path };
    if (isIndexFile(dir, path)) await draft.write(path, text);
    else await rewriteNote(draft, dir, path, updateModifiedField(text));
    return { path, folding: await foldIfNeeded(draft, dir, path) };
  });
  return { ...result, change: change?.id };
}
