import { fingerprint } from "../changes/fingerprint.ts";
import type { StoredFile, StoreReader } from "../changes/store.ts";
import { FactCache, MIN_TO_CACHE } from "../notes/facts/cache.ts";
import { hasFactFiles } from "../notes/facts/files.ts";
import { isIndexFile, noteName } from "../notes/names.ts";
import { splitNote } from "../notes/split.ts";
import { errorMessage } from "../system/errors.ts";
import type { ReportProgress } from "../system/progress.ts";
import { type Document, maskKeepingLines, type NoteDocument, parseDocument, scanBody } from "./document.ts";
import type { TextLine } from "./lines.ts";

export interface FolderDocuments {
  /** `MEMORY.md` and its pages. */
  indexes: Document[];
  notes: NoteDocument[];
  /** The files of the memory folder that could not be read. */
  unread: { path: string; cause: string }[];
  /** The cached facts about the notes. Call its `save` once they have been examined. */
  facts?: FactCache;
}

export interface ReadOptions {
  /** The data folder in which to cache facts about the notes. Without it, nothing is cached. */
  dataDir?: string;
  /** If the folder has more files than this, none of them is read. */
  maxFiles?: number;
  /** Selects notes by their text, before they are parsed. */
  isWanted?: (text: string) => boolean;
  /** Called for each note whose facts are not cached yet. */
  onProgress?: ReportProgress;
}

type FileWithText = Pick<StoredFile, "path" | "modified"> & { text: string };

async function parseNoteDocument(dir: string, file: FileWithText): Promise<NoteDocument> {
  const { parseNote } = await import("../notes/parse.ts");
  const document = await parseDocument(file.path, file.text, "note");
  return { ...document, ...parseNote(dir, file, maskKeepingLines(file.text, document.secrets, "masked")) };
}

/** Only a note with no secret is cached, so a cached one needs no scan. Its lines are found if a check asks for them. */
function restoreNote(
  dir: string,
  { path, text }: FileWithText,
  facts: FactCache,
  at: number,
  fresh?: NoteDocument,
): NoteDocument {
  const { note, title, error } = facts.get(at, "fields", () => {
    const { note, title, error } = fresh as NoteDocument;
    return { note: { ...note, name: "", path: "" }, title, error };
  });
  if (fresh) return fresh;
  let lines: TextLine[] | undefined;
  const { body } = splitNote(text);
  return {
    path,
    text,
    secrets: [],
    note: { ...note, name: noteName(dir, path), path },
    body,
    title,
    error,
    get lines() {
      lines ??= scanBody(text, body);
      return lines;
    },
  };
}

/** Reads the notes and the index of a memory folder. */
export async function readFolder(store: StoreReader, dir: string, options: ReadOptions): Promise<FolderDocuments> {
  const { dataDir, maxFiles = Infinity, isWanted, onProgress } = options;
  const read: FolderDocuments = { indexes: [], notes: [], unread: [] };
  const unreadable = (path: string) => (error: unknown) => void read.unread.push({ path, cause: errorMessage(error) });
  // The cache must be open before any text is read. Only if it exists already can texts come with the listing.
  let facts = dataDir && hasFactFiles(dataDir, "notes", dir) ? new FactCache(dataDir, "notes", dir) : undefined;
  const texts = facts !== undefined && maxFiles === Infinity;
  const files = (await store.changes(dir, undefined, { texts }).catch(unreadable(dir)))?.files ?? [];
  if (files.length > maxFiles) return read;
  if (dataDir && files.length >= MIN_TO_CACHE) facts ??= new FactCache(dataDir, "notes", dir);
  const noteFiles: FileWithText[] = [];
  for (const { path, modified, text: listed } of files) {
    const text = listed ?? (await store.read(path).catch(unreadable(path)));
    if (typeof text !== "string") continue;
    if (isIndexFile(dir, path)) read.indexes.push(await parseDocument(path, text, "loaded"));
    else noteFiles.push({ path, modified, text });
  }
  if (facts) facts.keys = noteFiles.map(({ path, modified, text }) => fingerprint(path + modified) + fingerprint(text));
  for (const [at, file] of noteFiles.entries()) {
    if (isWanted && !isWanted(file.text)) continue;
    const fresh = facts?.has(at, "fields") ? undefined : await parseNoteDocument(dir, file);
    if (fresh) onProgress?.({ task: "check-notes", done: at + 1, total: noteFiles.length });
    if (fresh?.secrets.length) facts?.exclude(at);
    read.notes.push(facts ? facts.attach(restoreNote(dir, file, facts, at, fresh), at) : (fresh as NoteDocument));
  }
  return { ...read, facts };
}
