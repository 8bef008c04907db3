// Creates and changes a note's text, without disturbing what a person wrote in it.
import { detectLineEnd, withLineEnd, withLineFeeds } from "../markdown/lines.ts";
import { CarryoverError } from "../system/errors.ts";
import { MIB } from "../system/files.ts";
import { clip } from "../system/format.ts";
import { withField } from "./fields.ts";
import { splitNote } from "./split.ts";

export const NOTE_TYPES = ["user", "feedback", "project", "reference"] as const;
export type NoteType = (typeof NOTE_TYPES)[number];

export interface Note {
  /** The path relative to the memory folder, without `.md`. */
  name: string;
  path: string;
  /** This is null if the note does not name one of the four types. */
  type: NoteType | null;
  description: string;
  modified: string;
}

/** A note belongs to one project, to all of them, to a subagent, or to a host that saved it in a folder of its own. */
export type NoteScope = "project" | "global" | "agent" | "host";

/** A note as the library returns it. Its folder decides the scope, so the file does not record that. */
export interface ScopedNote extends Note {
  scope: NoteScope;
}

export interface ListedNote extends ScopedNote {
  title?: string;
}

export const MAX_NOTE_BYTES = MIB;
const MAX_DESCRIPTION = 150;

export function checkSize(text: string): void {
  if (Buffer.byteLength(text) <= MAX_NOTE_BYTES) return;
  throw new CarryoverError("too-large", `A note can be at most ${MAX_NOTE_BYTES / MIB} MiB.`, {
    hint: "Keep long material in the repository, and save a note that says where.",
  });
}

/** Returns a note's body, trimmed and with LF line ends, which is the form in which two notes are compared. */
export const plainBody = (text: string): string => withLineFeeds(splitNote(text).body).trim();

/** Returns the first paragraph on one line, with links to notes replaced by their labels. */
export function deriveDescription(text: string): string {
  const [first = ""] = text
    .trimStart()
    .slice(0, 20 * MAX_DESCRIPTION)
    .split(/\n\s*\n|\r[ \t]*\r/, 1);
  return clip(first.replace(/^(#+|[-*+])\s+/, "").replace(/\[([^[\]]+)\]\([^()]*\.md\)/g, "$1"), MAX_DESCRIPTION);
}

export function formatYamlValue(value: string): string {
  const isPlain = /^[a-z][\w ,.()/'-]*$/i.test(value) && !/---| $|^(true|false|null|yes|no|on|off|y|n)$/i.test(value);
  if (isPlain) return value;
  // Claude Code ends front matter at any `---`, and YAML allows these characters only as escapes.
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/-(?=--)|[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
}

export function composeNote({ name, description, type, modified }: Omit<Note, "path">, body: string): string {
  const fields = `name: ${formatYamlValue(name)}\ndescription: ${formatYamlValue(description)}`;
  return `---\n${fields}\nmetadata:\n  type: ${type}\n  modified: ${modified}\n---\n\n${body}\n`;
}

export interface Revision {
  body: string;
  description?: string;
  type?: NoteType;
  modified: string;
}

export function reviseNote(text: string, { body, description, type, modified }: Revision): string {
  const eol = detectLineEnd(text);
  const parts = splitNote(text);
  let yaml = parts.yaml ?? "";
  for (const [key, value] of Object.entries({
    description: description && formatYamlValue(description),
    type,
    modified,
  })) {
    if (value) yaml = withField(yaml, key, value, eol);
  }
  const opening = parts.yaml === undefined ? `${parts.opening}---${eol}` : parts.opening;
  const closing = parts.closing.endsWith(eol.slice(-1)) ? parts.closing : `---${eol}${eol}`;
  return opening + yaml + closing + withLineEnd(body, eol);
}

/** Updates `modified` if the note has that field, and does not add it otherwise. */
export function updateModifiedField(text: string): string {
  const { opening, yaml, closing, body } = splitNote(text);
  if (!yaml || !/^[ \t]*modified:/m.test(yaml)) return text;
  return opening + withField(yaml, "modified", new Date().toISOString(), detectLineEnd(text)) + closing + body;
}
