import type { Draft } from "../changes/draft.ts";
import type { NoteDocument } from "../doctor/document.ts";
import { withLineFeeds } from "../markdown/lines.ts";
import { deriveDescription, splitNote } from "../notes/format.ts";
import { putEntries } from "../notes/index/add-entries.ts";
import { formatEntry } from "../notes/index/entries.ts";
import { readEntriesByTarget } from "../notes/index/pages.ts";
import { redirectLink, replaceLinks, rewriteFilesWithLinks } from "../notes/index/rewrite-links.ts";
import { indexPath, isIndexFile } from "../notes/names.ts";

const USUAL_FIELD = /^\s*(name|description|type|modified|metadata|node_type|originSessionId):|^\s*$/;

/** All that a note says: its body, a description that someone wrote, and fields and comments of their own. */
function partsOf({ body, note, text }: NoteDocument): string[] {
  const fields = withLineFeeds(splitNote(text).yaml ?? "").split("\n");
  const description = note.description === deriveDescription(body) ? "" : note.description;
  return [description, withLineFeeds(body).trim(), fields.filter((line) => !USUAL_FIELD.test(line)).join("\n")];
}

/** "Port 80" is not in "Port 8080". */
function holds(text: string, passage: string): boolean {
  const at = text.indexOf(passage);
  return at >= 0 && !/\w/.test(text.charAt(at - 1) + text.charAt(at + passage.length));
}

/** The first note's body, then whatever the others say that it does not have word for word. */
export function mergeBodies([first, ...twins]: NoteDocument[]): string {
  let merged = withLineFeeds(first?.body ?? "").trim();
  const head = withLineFeeds(first?.text ?? "");
  for (const part of twins.flatMap(partsOf)) {
    // A fenced block may hold blank lines, and is kept whole.
    for (const paragraph of /```|~~~/.test(part) ? [part] : part.split(/\n\s*\n/)) {
      if (paragraph && !holds(merged, paragraph) && !holds(head, paragraph)) merged += `\n\n${paragraph}`;
    }
  }
  return merged.trim();
}

/** Before twins are removed: links to them follow their text, and each note that takes one in is listed. */
export async function redirectDuplicateLinks(draft: Draft, dir: string, groups: NoteDocument[][]): Promise<void> {
  if (groups.length === 0) return;
  const heirs = new Map(groups.flatMap(([first, ...twins]) => twins.map(({ path }) => [path, first?.path] as const)));
  await rewriteFilesWithLinks(draft, dir, (file, text) =>
    replaceLinks(file, text, (target, link) => {
      const heir = isIndexFile(dir, file) ? undefined : heirs.get(target);
      return heir && heir !== file ? redirectLink(file, link, heir) : undefined;
    }),
  );
  if (!(await draft.exists(indexPath(dir)))) return;
  const listed = await readEntriesByTarget(draft, dir);
  const unlisted = groups.flatMap(([first]) => (first && !listed.has(first.path) ? first.note : []));
  const entries = unlisted.map((note) => ({ ...note, text: formatEntry(dir, note.path, note.description) }));
  await putEntries(draft, dir, entries);
}
