import type { StoredFile } from "../changes/store.ts";
import { parseFields } from "../markdown/yaml.ts";
import { valueAt } from "../system/files.ts";
import { deriveDescription, NOTE_TYPES, type Note, splitNote } from "./format.ts";
import { noteName } from "./names.ts";

export interface ParsedNote {
  note: Note;
  body: string;
  /** The `name` in its front matter, which may differ from the file's. */
  title?: string;
  /** Why its front matter is not valid YAML. */
  error?: string;
}

/** Reads a note in either layout. What its front matter does not say comes from its text and its file. */
export function parseNote(dir: string, file: Pick<StoredFile, "path" | "modified">, text: string): ParsedNote {
  const { yaml, body } = splitNote(text);
  const { data, error, unreadable } = parseFields(yaml);

  function field(key: string): string | undefined {
    const value = unreadable ? undefined : (valueAt(data, "metadata", key) ?? data[key]);
    if (typeof value === "string" && !(key === "description" && yaml?.includes(`${key}: ${value} #`))) {
      return value.trim() || undefined;
    }
    // To YAML `007` is a number and ` #58` a comment, but the writer meant the line as it stands.
    if (value === undefined && !unreadable) return undefined;
    const written = new RegExp(`^[ \\t]*${key}:[ \\t]+(\\S(?:.*\\S)?)`, "m");
    return written.exec(yaml ?? "")?.[1]?.replace(/^(["'])(.*)\1$/, "$2");
  }

  const [type, modified] = [field("type")?.toLowerCase(), Date.parse(field("modified") ?? "")];
  const note: Note = {
    name: noteName(dir, file.path),
    path: file.path,
    type: NOTE_TYPES.find((known) => known === type) ?? null,
    description: field("description") ?? deriveDescription(body),
    modified: Number.isNaN(modified) ? file.modified : new Date(modified).toISOString(),
  };
  return { note, body, title: field("name"), error };
}
