// Changes to a note that exists, with the change to its index line that follows from them.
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

async function parsed(draft: Draft, dir: string, file: string): Promise<ParsedNote & { text: string }> {
  const text = (await draft.read(file)) ?? "";
  const modified = (await draft.store.stat(file))?.modified ?? new Date().toISOString();
  return { ...parseNote(dir, { path: file, modified }, text), text };
}

/** The label of an entry that only repeats `description`, whole or cut short. Any other entry is someone's own words. */
function labelIfGenerated(block: IndexBlock, description: string): string | undefined {
  const link = findEntryLink(block);
  if (link?.form !== "inline" || block.text.slice(0, link.start) !== "- ") return undefined;
  const [rest = ""] = withLineFeeds(block.text.slice(link.end)).split("\n", 1);
  const [written, generated] = [rest.trim(), description && `— ${escapeDescription(description)}`];
  return written === generated || (written.endsWith("…") && generated.startsWith(written.slice(0, -1)))
    ? link.label
    : undefined;
}

/** Writes a note's whole text. It is listed if it was not, and an entry that repeats its description follows that. */
export async function rewriteNote(draft: Draft, dir: string, file: string, text: string): Promise<Note> {
  const old = await parsed(draft, dir, file);
  await draft.write(file, text);
  const { note } = await parsed(draft, dir, file);
  const listing = (await readEntriesByTarget(draft, dir)).get(file);
  const label = listing && labelIfGenerated(listing.block, old.note.description);
  const isStale =
    label !== undefined && escapeDescription(note.description) !== escapeDescription(old.note.description);
  if (!listing || isStale) {
    const title = label === deriveTitle(old.note.description) ? undefined : label;
    // A page has no room to grow, and a note that has just changed is not old.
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

/** Gives a note a new body. A description that someone wrote stays, unless another is given. */
export async function updateNote(
  draft: Draft,
  dir: string,
  file: string,
  body: string,
  given: Pick<Revision, "type" | "description">,
): Promise<Note> {
  const old = await parsed(draft, dir, file);
  const hasBody = withLineFeeds(old.body).trim().normalize() === body.normalize();
  const isDerived = !hasBody && old.note.description === deriveDescription(old.body);
  const wanted = given.description ?? (isDerived ? deriveDescription(body) : undefined);
  const description = wanted === old.note.description ? undefined : wanted;
  const type = given.type === old.note.type ? undefined : given.type;
  const isSame = hasBody && !description && !type;
  const revision = { body, description, type, modified: new Date().toISOString() };
  return rewriteNote(draft, dir, file, isSame ? old.text : reviseNote(old.text, revision));
}
