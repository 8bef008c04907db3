import type { StoredFile } from "../changes/store.ts";
import { parseFields } from "../markdown/yaml.ts";
import { valueAt } from "../system/files.ts";
import { deriveDescription, NOTE_TYPES, type Note } from "./format.ts";
import { noteName } from "./names.ts";
import { splitNote } from "./split.ts";

export interface ParsedNote {
  note: Note;
  body: string;
  /** The `name` in its front matter, which may differ from the file's. */
  title?: string;
  error?: string;
}

/** Fields may be at the top level or under `metadata`. Missing ones are derived from the body and the file. */
export function parseNote(dir: string, file: Pick<StoredFile, "path" | "modified">, text: string): ParsedNote {
  const { yaml, body } = splitNote(text);
  const { data, error, unreadable } = parseFields(yaml);

  function field(key: string): string | undefined {
    const value = unreadable ? undefined : (valueAt(data, "metadata", key) ?? data[key]);
    if (typeof value === "string" && !(key === "description" && yaml?.includes(`${key}: ${value} #`))) {
      return value.trim() || undefined;
    }
    // YAML reads `007` as a number and ` #58` as a comment, but the writer meant the line literally.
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
