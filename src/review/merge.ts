// Works out the text of a merged note.
import type { NoteDocument } from "../doctor/document.ts";
import { withLineFeeds } from "../markdown/lines.ts";
import { deriveDescription } from "../notes/format.ts";
import { splitNote } from "../notes/split.ts";

const STANDARD_FIELD = /^\s*(name|description|type|modified|metadata|node_type|originSessionId):|^\s*$/;

/** A note's body as a review item shows it. */
export const shownBody = ({ body }: Pick<NoteDocument, "body">): string => withLineFeeds(body).trim();

/** Returns a note's custom description, its body, and its custom front matter fields and comments. */
function contentParts({ body, note, text }: NoteDocument): string[] {
  const fields = withLineFeeds(splitNote(text).yaml ?? "").split("\n");
  const description = note.description === deriveDescription(body) ? "" : note.description;
  return [description, shownBody({ body }), fields.filter((line) => !STANDARD_FIELD.test(line)).join("\n")];
}

/** Matches whole words only, so "Port 80" is not found in "Port 8080". */
function containsPassage(text: string, passage: string): boolean {
  const at = text.indexOf(passage);
  return at >= 0 && !/\w/.test(text.charAt(at - 1) + text.charAt(at + passage.length));
}

/** Returns the first note's body, followed by each paragraph of the others that it does not contain. */
export function mergeBodies([first, ...duplicates]: NoteDocument[]): string {
  let merged = first ? shownBody(first) : "";
  const firstFileText = withLineFeeds(first?.text ?? "");
  for (const part of duplicates.flatMap(contentParts)) {
    // A code block may contain blank lines, so it is kept whole.
    for (const paragraph of /```|~~~/.test(part) ? [part] : part.split(/\n\s*\n/)) {
      if (paragraph && !containsPassage(merged, paragraph) && !containsPassage(firstFileText, paragraph))
        merged += `\n\n${paragraph}`;
    }
  }
  return merged.trim();
}
