// Which files may travel, in either direction.
import { MAX_NOTE_BYTES } from "../notes/format.ts";
import { OTHER_FOLDERS } from "../notes/index/list.ts";
import { checkNewName } from "../notes/names.ts";
import { MIB } from "../system/files.ts";

/** Texts by absolute path in the memory folder. */
export type Texts = Map<string, string>;

/** A null text deletes the file. */
export function setText(texts: Texts, file: string, text: string | null): void {
  if (text === null) texts.delete(file);
  else texts.set(file, text);
}

/** A file that did not travel. */
export interface Left {
  name: string;
  reason: string;
}

export const NOT_TEXT = "it is not UTF-8 text";
export const NOT_PLAIN = "it is not a plain file";

const INDEX = /^MEMORY(-page-(L\d{1,2}-)?\d{1,6})?\.md$/;
const INSTRUCTIONS = /(^|\/)(claude|agents|gemini)(\.local|\.override)?\.md$/i;
/** A folder named like a note, a Windows short name, or a character that some disks and terminals do not show. */
const MISLEADING = /\.md\/|~\d+(\/|\.md$)|[\x80-\x9f\u200b-\u200f\u202a-\u202e\u2066-\u206f\ufeff\ufffd]/i;

function isLegal(name: string): boolean {
  try {
    checkNewName(name.slice(0, -".md".length));
    return !MISLEADING.test(name);
  } catch {
    return false;
  }
}

/** Why a file with this path in the tree and this size may not travel. */
export function objectionTo(name: string, size: number): string | undefined {
  if (!name.endsWith(".md") || OTHER_FOLDERS.test(name) || INSTRUCTIONS.test(name)) return "it is not a note";
  if (!INDEX.test(name) && !isLegal(name)) return "its name is not safe for a note on every system";
  return size > MAX_NOTE_BYTES ? `it is over ${MAX_NOTE_BYTES / MIB} MiB` : undefined;
}

/** The same for names that are one file on some disks. */
export const folded = (name: string): string => name.normalize().toLowerCase();
