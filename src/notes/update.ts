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

async function parseDrafted(draft: Draft, dir: string, file: string): Promise<ParsedNote & { text: string }> {
  const text = (await draft.read(file)) ?? "";
  const modified = (await draft.store.stat(file))?.modified ?? new Date().toISOString();
  return { ...parseNote(dir, { path: file, modified }, text), text };
}

/** Returns the label of an entry that only repeats `description`. Any other entry was written by a person. */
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
  const old = await parseDrafted(draft, dir, file);
  await draft.write(file, text);
  const { note } = await parseDrafted(draft, dir, file);
  const listing = (await readEntriesByTarget(draft, dir)).get(file);
  const label = listing && labelIfGenerated(listing.block, old.note.description);
  const isStale =
    label !== undefined && escapeDescription(note.description) !== escapeDescription(old.note.description);
  if (!listing || isStale) {
    const title = label === deriveTitle(old.note.description) ? undefined : label;
    // The entry returns to MEMORY.md, because its page has no room to grow and the note is no longer old.
    if (listing && listing.path !== indexPath(dir)) await removeFromIndex(draft, dir, new Set([file]));
    const below = withLineFeeds(listing?.block.text ?? "").replace(/^.*/, "");
    await putEntries(draft, dir, [
      { path: file, text: formatEntry(dir, file, note.description, title) + below, type: note.type },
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
  given: Pick<Revision, "type" | "description">,
): Promise<Note> {
  const old = await parseDrafted(draft, dir, file);
  const hasBody = withLineFeeds(old.body).trim().normalize() === body.normalize();
  const isDerived = !hasBody && old.note.description === deriveDescription(old.body);
  const wanted = given.description ?? (isDerived ? deriveDescription(body) : undefined);
  const description = wanted === old.note.description ? undefined : wanted;
  const type = given.type === old.note.type ? undefined : given.type;
  const isSame = hasBody && !description && !type;
  const revision = { body, description, type, modified: new Date().toISOString() };
  return rewriteNote(draft, dir, file, isSame ? old.text : reviseNote(old.text, revision));
}
