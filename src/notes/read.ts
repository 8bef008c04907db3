import path from "node:path";
import type { StoreReader } from "../changes/store.ts";
import { CarryoverError, errorMessage } from "../system/errors.ts";
import { normaliseCase } from "../system/spelling.ts";
import type { NoteFolder } from "./folder.ts";
import { isNoteFile, noteName } from "./names.ts";
import { type ParsedNote, parseNote } from "./parse.ts";
import { resolveNotePath, staysInside } from "./resolve-path.ts";

export interface NoteWithText extends ParsedNote {
  /** The whole file, including its front matter. */
  text: string;
}

export async function readNoteAt(store: StoreReader, dir: string, file: string): Promise<NoteWithText | undefined> {
  const stored = isNoteFile(dir, file) && staysInside(dir, file) ? await store.stat(file) : null;
  const text = stored && (await store.read(file));
  return stored && text !== null ? { ...parseNote(dir, stored, text), text } : undefined;
}

/** Reads every note, newest first. An unreadable note is included, with the cause as its error and description. */
export async function readNotes(store: StoreReader, dir: string): Promise<NoteWithText[]> {
  const notes: NoteWithText[] = [];
  for (const file of (await store.changes(dir, undefined, { texts: true })).files) {
    if (!isNoteFile(dir, file.path)) continue;
    try {
      const text = file.text ?? (await store.read(file.path));
      if (text !== null) notes.push(Object.assign(parseNote(dir, file, text), { text }));
    } catch (cause) {
      const error = errorMessage(cause);
      notes.push({ note: { ...parseNote(dir, file, "").note, description: error }, body: "", text: "", error });
    }
  }
  return notes.sort((a, b) => Number(a.note.modified < b.note.modified) - Number(a.note.modified > b.note.modified));
}

export const normalizeName = (name: string): string =>
  normaliseCase(name)
    .replace(/\.md$/, "")
    .replace(/[\s_-]+/g, "-");

export const listLooseNames = ({ note, title = "" }: ParsedNote): string[] =>
  [note.name, path.posix.basename(note.name), title].filter(Boolean).map(normalizeName);

/** Matches the file name or the name in the front matter, ignoring case, spaces, dashes and underscores. */
export async function findNotesByLooseName(store: StoreReader, dir: string, name: string): Promise<NoteWithText[]> {
  return (await readNotes(store, dir)).filter((one) => listLooseNames(one).includes(normalizeName(name)));
}

const MAX_SUGGESTIONS = 3;

/** A note's name is long, so people type a part of it. That is only a guess, so the note is not chosen for them. */
async function suggestNames(store: StoreReader, dir: string, part: string): Promise<string> {
  const { files } = await store.changes(dir);
  const names = files.flatMap((file) => (isNoteFile(dir, file.path) ? noteName(dir, file.path) : []));
  const similar = names.filter((name) => normalizeName(name).includes(normalizeName(part))).sort();
  const isHelpful = part.trim() !== "" && similar.length > 0 && similar.length <= MAX_SUGGESTIONS;
  return isHelpful ? `Did you mean ${similar.join(" or ")}?` : "See `carryover notes`.";
}

/** Finds a note by its name, its path, or the name in its front matter. */
export async function findNote(store: StoreReader, dir: string, name: string): Promise<NoteWithText> {
  const exact = name.trim() && (await readNoteAt(store, dir, resolveNotePath(dir, name)));
  const [found, ...others] = exact ? [exact] : await findNotesByLooseName(store, dir, name);
  if (!found) {
    const hint = name.includes(":")
      ? "carryover can read a host's own note, but cannot change it."
      : await suggestNames(store, dir, name);
    throw new CarryoverError("not-found", `There is no note "${name}".`, {
      hint,
      plain: name.includes(":") ? {} : { hint: "It may have been renamed, moved or forgotten." },
    });
  }
  if (others.length === 0) return found;
  throw new CarryoverError("bad-input", `More than one note is called "${name}".`, {
    hint: `Name one of: ${[found, ...others].map(({ note }) => note.name).join(", ")}.`,
  });
}

/** Finds any file that search covers, even an index, by its path or by its whole name. */
export async function readSearchedFile({ store, dir, namePrefix = "" }: NoteFolder, name: string) {
  const { files } = await store.changes(dir);
  const file = files.find(
    (one) => one.path === name || namePrefix + noteName(dir, one.path) === name.replace(/\.md$/, ""),
  );
  const text = file && (await store.read(file.path));
  if (!file || typeof text !== "string") return undefined;
  const { note, body } = parseNote(dir, file, text);
  return { note: { ...note, name: namePrefix + note.name }, body, text };
}

export async function findNotes(store: StoreReader, dir: string, names: string[]): Promise<NoteWithText[]> {
  const found = new Map<string, NoteWithText>();
  for (const name of names) {
    const read = await findNote(store, dir, name);
    found.set(read.note.path, read);
  }
  return [...found.values()];
}
