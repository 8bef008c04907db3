// Decides which files may be synced. The same rules apply in both directions.
import { MAX_NOTE_BYTES } from "../notes/format.ts";
import { NON_NOTE_FOLDERS } from "../notes/index/add-entries.ts";
import { checkNewName } from "../notes/names.ts";
import { MIB } from "../system/files.ts";

/** Maps the absolute path of each file in the memory folder to its text. */
export type FileTexts = Map<string, string>;

/** Maps each changed file to its new text. Here and in `setText`, null deletes the file. */
export type TextChanges = Map<string, string | null>;

export function setText(texts: FileTexts, file: string, text: string | null): void {
  if (text === null) texts.delete(file);
  else texts.set(file, text);
}

/** A file that was not synced. */
export interface SkippedNote {
  name: string;
  reason: string;
}

export const NOT_TEXT = "it is not UTF-8 text";
export const IS_LINK = "it is a link";
export const NOT_REGULAR_FILE = "it is not a regular file";

const INDEX_FILE = /^MEMORY(-page-(L\d{1,2}-)?\d{1,6})?\.md$/;
const INSTRUCTION_FILE = /(^|\/)(claude|agents|gemini)(\.local|\.override)?\.md$/i;
/** Matches a folder named like a note, a Windows short name, or a character that some disks and terminals hide. */
const MISLEADING_NAME = /\.md\/|~\d+(\/|\.md$)|[\x80-\x9f\u200b-\u200f\u202a-\u202e\u2066-\u206f\ufeff\ufffd]/i;

export function isSafeName(name: string): boolean {
  try {
    checkNewName(name.slice(0, -".md".length));
    return !MISLEADING_NAME.test(name);
  } catch {
    return false;
  }
}

export const whyTooLarge = (size: number): string | undefined =>
  size > MAX_NOTE_BYTES ? `it is over ${MAX_NOTE_BYTES / MIB} MiB` : undefined;

/** Explains why a file with this tree path and size cannot be synced, or returns undefined if it can. */
export function whyNotSyncable(name: string, size: number): string | undefined {
  if (!name.endsWith(".md") || NON_NOTE_FOLDERS.test(name) || INSTRUCTION_FILE.test(name)) return "it is not a note";
  if (!INDEX_FILE.test(name) && !isSafeName(name)) return "its name is not valid on every operating system";
  return whyTooLarge(size);
}
