import type { StoredFile } from "../changes/store.ts";
import type { NoteFolder } from "../notes/folder.ts";
import type { Note } from "../notes/format.ts";
import { isIndexFile } from "../notes/names.ts";
import { parseNote } from "../notes/parse.ts";
import { maskSecrets } from "../secrets/index.ts";
import { isNotUtf8 } from "../system/utf8.ts";
import type { Passage } from "./passages.ts";

export interface IndexableNote {
  note: Note;
  passages: Passage[];
}

/** Headings and entries in MEMORY.md are not searched, because they only repeat what the notes say. */
const INDEX_LINE = /^(#.*|.*\]\([^)\n]{0,300}\.md>?\).*)$/gm;
const PARAGRAPH_START = /(?<=\n\r?\n)(?=\S)/;
/** A host may keep many unrelated facts as one list, even in its index, so only lines that begin with a link are entries. */
const HOST_INDEX_LINE = /^(#.*|[-*] \[[^\]\n]{0,300}\]\([^)\n]{0,300}\.md>?\).*)$/gm;
const PARAGRAPH_OR_ITEM_START = /(?<=\n\r?\n)(?=\S)|(?<=\n)(?=[-*] )/;

/** Masks a note and splits it into passages: a heading, then paragraphs that join to give the body exactly. */
export async function toIndexableNote(folder: NoteFolder, file: StoredFile, text: string): Promise<IndexableNote> {
  const { dir, scope, namePrefix = "" } = folder;
  const [indexLine, passageStart] =
    scope === "host" ? [HOST_INDEX_LINE, PARAGRAPH_OR_ITEM_START] : [INDEX_LINE, PARAGRAPH_START];
  const parsed = parseNote(dir, file, await maskSecrets(text));
  const {
    title,
    note: { name },
  } = parsed;
  const note = { ...parsed.note, name: namePrefix + name };
  // Text in another encoding is not indexed, because its secrets cannot be masked.
  if (isNotUtf8(file.path, text)) return { note: { ...note, description: "" }, passages: [] };
  const isIndex = isIndexFile(dir, file.path);
  const body = isIndex ? parsed.body.replace(indexLine, "").trim() : parsed.body;
  const paragraphs = body.split(passageStart).map((paragraph) => ({ text: paragraph }));
  if (isIndex) return { note: { ...note, description: "" }, passages: body ? paragraphs : [] };
  const heading = [note.description, name, title !== name && title].filter(Boolean).join("\n");
  return { note, passages: [{ role: "heading", text: heading }, ...paragraphs] };
}
