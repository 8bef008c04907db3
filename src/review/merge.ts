import type { Draft } from "../changes/draft.ts";
import type { NoteDocument } from "../doctor/document.ts";
import { withLineFeeds } from "../markdown/lines.ts";
import { deriveDescription } from "../notes/format.ts";
import { putEntries } from "../notes/index/add-entries.ts";
import { formatEntry } from "../notes/index/entries.ts";
import { readEntriesByTarget } from "../notes/index/pages.ts";
import { redirectLink, replaceLinks, rewriteFilesWithLinks } from "../notes/index/rewrite-links.ts";
import { indexPath, isIndexFile } from "../notes/names.ts";
import { splitNote } from "../notes/split.ts";

const STANDARD_FIELD = /^\s*(name|description|type|modified|metadata|node_type|originSessionId):|^\s*$/;

/** Returns a note's custom description, its body, and its custom front matter fields and comments. */
function contentParts({ body, note, text }: NoteDocument): string[] {
  const fields = withLineFeeds(splitNote(text).yaml ?? "").split("\n");
  const description = note.description === deriveDescription(body) ? "" : note.description;
  return [description, withLineFeeds(body).trim(), fields.filter((line) => !STANDARD_FIELD.test(line)).join("\n")];
}

/** Matches whole words only, so "Port 80" is not found in "Port 8080". */
function containsPassage(text: string, passage: string): boolean {
  const at = text.indexOf(passage);
  return at >= 0 && !/\w/.test(text.charAt(at - 1) + text.charAt(at + passage.length));
}

/** Returns the first note's body, followed by each paragraph of the others that it does not contain. */
export function mergeBodies([first, ...duplicates]: NoteDocument[]): string {
  let merged = withLineFeeds(first?.body ?? "").trim();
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

/** Points links to duplicates at the kept note, the first of each group, and makes sure that it has an entry. */
export async function redirectDuplicateLinks(draft: Draft, dir: string, groups: NoteDocument[][]): Promise<void> {
  if (groups.length === 0) return;
  const keptPaths = new Map(
    groups.flatMap(([first, ...duplicates]) => duplicates.map(({ path }) => [path, first?.path] as const)),
  );
  await rewriteFilesWithLinks(draft, dir, (file, text) =>
    replaceLinks(file, text, (target, link) => {
      const keptPath = isIndexFile(dir, file) ? undefined : keptPaths.get(target);
      return keptPath && keptPath !== file ? redirectLink(file, link, keptPath) : undefined;
    }),
  );
  if (!(await draft.exists(indexPath(dir)))) return;
  const listed = await readEntriesByTarget(draft, dir);
  const unlisted = groups.flatMap(([first]) => (first && !listed.has(first.path) ? first.note : []));
  const entries = unlisted.map((note) => ({ ...note, text: formatEntry(dir, note.path, note.description) }));
  await putEntries(draft, dir, entries);
}
