// Drafts the edits of an approved merge.
import type { Draft } from "../changes/draft.ts";
import type { NoteDocument } from "../doctor/document.ts";
import { reviseNote } from "../notes/format.ts";
import { redirectLink, replaceLinks, rewriteFilesWithLinks } from "../notes/index/rewrite-links.ts";
import { isIndexFile } from "../notes/names.ts";
import { addMissingEntries } from "../notes/remove.ts";
import { updateNote } from "../notes/update.ts";
import { normalizeAndValidate } from "../notes/validate.ts";

/** Replaces a note's body. A merge keeps the description, so that the index does not change. */
export async function draftBody(
  draft: Draft,
  dir: string,
  { path, text }: Pick<NoteDocument, "path" | "text">,
  newBody: string | undefined,
  isMerge: boolean,
): Promise<void> {
  const body = await normalizeAndValidate(newBody);
  if (isMerge) await draft.write(path, reviseNote(text, { body, modified: new Date().toISOString() }));
  else await updateNote(draft, dir, path, body, {});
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
  const kept = groups.flatMap(([first]) => first?.path ?? []);
  await addMissingEntries(draft, dir, kept);
}
