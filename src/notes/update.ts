// Changes an existing note, and updates its index entry to match.
import type { Draft } from "../changes/draft.ts";
import { withLineFeeds } from "../markdown/lines.ts";
import { deriveDescription, type Note, type Revision, reviseNote } from "./format.ts";
import { putEntries } from "./index/add-entries.ts";
import { deriveTitle, escapeDescription, findEntryLink, formatEntry, type IndexBlock } from "./index/entries.ts";
import { findLinkTargets, readEntriesByTarget } from "./index/pages.ts";
import { removeFromIndex } from "./index/rewrite-links.ts";
import { indexPath } from "./names.ts";
import { type ParsedNote, parseNote } from "./parse.ts";
import { addMissingEntries } from "./remove.ts";

async function readNoteFromDraft(draft: Draft, dir: string, file: string): Promise<ParsedNote & { text: string }> {
  const text = (await draft.read(file)) ?? "";
  const modified = (await draft.store.stat(file))?.modified ?? new Date().toISOString();
  return { ...parseNote(dir, { path: file, modified }, text), text };
}

/** Returns the link text of an entry that only repeats `description`. Any other entry was written by a person. */
function labelIfGenerated(block: IndexBlock, description: string): string | undefined {
  const link = findEntryLink(block);
  if (link?.form !== "inline" || block.text.slice(0, link.start) !== "- ") return undefined;
  const [rest = ""] = withLineFeeds(block.text.slice(link.end)).split("\n", 1);
  const [written, generated] = [rest.trim(), description && `— ${escapeDescription(description)}`];
  return written === generated || (written.endsWith("…") && generated.startsWith(written.slice(0, -1)))
    ? link.label
    : undefined;
}

/** Replaces a note's whole text. It adds a missing entry, and updates an entry that repeats the description. */
export async function rewriteNote(draft: Draft, dir: string, file: string, text: string): Promise<Note> {
  const old = await readNoteFromDraft(draft, dir, file);
  await draft.write(file, text);
  const { note } = await readNoteFromDraft(draft, dir, file);
  const entry = (await readEntriesByTarget(draft, dir)).get(file);
  const label = entry && labelIfGenerated(entry.block, old.note.description);
  const isStale =
    label !== undefined && escapeDescription(note.description) !== escapeDescription(old.note.description);
  if (!entry || isStale) {
    const title = label === deriveTitle(old.note.description) ? undefined : label;
    // Move the entry from its index page back to MEMORY.md: the page has no spare room, and the note is now recent.
    if (entry && entry.path !== indexPath(dir)) await removeFromIndex(draft, dir, new Set([file]));
    const continuationLines = withLineFeeds(entry?.block.text ?? "").replace(/^.*/, "");
    await putEntries(draft, dir, [
      { path: file, text: formatEntry(dir, file, note.description, title) + continuationLines, type: note.type },
    ]);
  }
  const kept = new Set(findLinkTargets({ path: file, text }));
  const unlinked = findLinkTargets({ path: file, text: old.text }).filter((target) => !kept.has(target));
  await addMissingEntries(draft, dir, unlinked);
  return note;
}

/** Replaces a note's body. A description that someone wrote is kept, unless a new one is given. */
export async function updateNote(
  draft: Draft,
  dir: string,
  file: string,
  body: string,
  fields: Pick<Revision, "type" | "description">,
): Promise<Note> {
  const old = await readNoteFromDraft(draft, dir, file);
  const isSameBody = withLineFeeds(old.body).trim().normalize() === body.normalize();
  const isDerived = !isSameBody && old.note.description === deriveDescription(old.body);
  const wanted = fields.description ?? (isDerived ? deriveDescription(body) : undefined);
  const description = wanted === old.note.description ? undefined : wanted;
  const type = fields.type === old.note.type ? undefined : fields.type;
  const isSame = isSameBody && !description && !type;
  const revision = { body, description, type, modified: new Date().toISOString() };
  return rewriteNote(draft, dir, file, isSame ? old.text : reviseNote(old.text, revision));
}
