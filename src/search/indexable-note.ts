import type { StoredFile } from "../changes/store.ts";
import type { Note } from "../notes/format.ts";
import { isIndexFile } from "../notes/names.ts";
import { parseNote } from "../notes/parse.ts";
import { maskSecrets } from "../secrets/index.ts";
import { isNotUtf8 } from "../system/utf8.ts";
import type { Passage } from "./text-index.ts";

export interface IndexableNote {
  note: Note;
  passages: Passage[];
}

/** Headings and entries in MEMORY.md are not searched, because they only repeat what the notes say. */
const INDEX_LINE = /^(#.*|.*\]\([^)\n]{0,300}\.md>?\).*)$/gm;

/** Masks a note and splits it into passages: a heading, then paragraphs that join to give the body exactly. */
export async function toIndexableNote(dir: string, file: StoredFile, text: string): Promise<IndexableNote> {
  const parsed = parseNote(dir, file, await maskSecrets(text));
  const { note, title } = parsed;
  // Text in another encoding is not indexed, because its secrets cannot be masked.
  if (isNotUtf8(file.path, text)) return { note: { ...note, description: "" }, passages: [] };
  const isIndex = isIndexFile(dir, file.path);
  const body = isIndex ? parsed.body.replace(INDEX_LINE, "").trim() : parsed.body;
  const paragraphs = body.split(/(?<=\n\r?\n)(?=\S)/).map((paragraph) => ({ text: paragraph }));
  if (isIndex) return { note: { ...note, description: "" }, passages: body ? paragraphs : [] };
  const heading = [note.description, note.name, title !== note.name && title].filter(Boolean).join("\n");
  return { note, passages: [{ role: "heading", text: heading }, ...paragraphs] };
}
