import path from "node:path";
import type { Draft } from "../../changes/draft.ts";
import { formatWithTarget, type Link, spliceLinks } from "../../markdown/links.ts";
import { relativePosix } from "../../system/paths.ts";
import { isNotUtf8 } from "../../system/utf8.ts";
import { isIndexFile, parsePagePath } from "../names.ts";
import {
  entryTarget,
  hasLink,
  type IndexBlock,
  mayLinkTo,
  parseBlocks,
  parseMemoryLines,
  resolveLinkTarget,
} from "./entries.ts";
import { isEmptyPage, readIndexFiles } from "./pages.ts";

/** A link stays as it is if `replace` returns undefined for it. */
export function replaceLinks(
  file: string,
  text: string,
  replace: (target: string, link: Link) => string | undefined,
): string {
  return parseMemoryLines(file, text)
    .map(({ text: line, links }) => spliceLinks(line, links, (link) => replace(resolveLinkTarget(file, link), link)))
    .join("");
}

/** Points `link` at `target`, in the same form. A reference link is unchanged, since its definition is redirected. */
export function redirectLink(file: string, link: Link, target: string): string | undefined {
  return link.form === "reference" ? undefined : formatWithTarget(link, relativePosix(path.dirname(file), target));
}

/**
 * Removes the entries and definitions for the `gone` files, and replaces other links to them by their labels. A note
 * keeps a `[[name]]`, since a wiki link need not have a file. `mayRemove` can veto each removal.
 */
export function withoutLinksTo(
  dir: string,
  file: string,
  text: string,
  gone: Set<string>,
  mayRemove = (_words: string): boolean => true,
): string {
  if (!mayLinkTo(text, gone)) return text;
  const isIndex = isIndexFile(dir, file);
  const without = (block: IndexBlock): string => {
    const links = block.links.filter((link) => gone.has(link.file) && (isIndex || link.form !== "wiki"));
    if (links.length === 0) return block.text;
    if (links[0]?.form === "definition" || (isIndex && gone.has(entryTarget(block) ?? ""))) {
      return mayRemove(block.text.trim()) ? "" : block.text;
    }
    return spliceLinks(block.text, links, ({ start, end, label }) =>
      mayRemove(block.text.slice(start, end)) ? label : undefined,
    );
  };
  return parseBlocks(file, text).map(without).join("");
}

/** Removes the `gone` files from the index and its pages, and deletes any page that becomes empty. */
export async function removeFromIndex(
  draft: Draft,
  dir: string,
  gone: Set<string>,
  without = (file: string, text: string): string => withoutLinksTo(dir, file, text, gone),
): Promise<void> {
  if (gone.size === 0) return;
  const emptied = new Set<string>();
  for (const { path: file, text } of await readIndexFiles(draft, dir)) {
    const rest = without(file, text);
    if (rest === text) continue;
    if (parsePagePath(dir, file) && isEmptyPage(rest)) emptied.add(file);
    await draft.write(file, emptied.has(file) ? null : rest);
  }
  await removeFromIndex(draft, dir, emptied);
}

/** Passes each Markdown file that has a link through `rewrite`. Unreadable and non-UTF-8 files are skipped. */
export async function rewriteFilesWithLinks(
  draft: Draft,
  dir: string,
  rewrite: (file: string, text: string) => string | Promise<string>,
): Promise<void> {
  const mayHaveLinks = (file: string, text: string): boolean => hasLink(text) || isIndexFile(dir, file);
  for (const { path: file, text: stored } of (await draft.store.changes(dir, undefined, { texts: true })).files) {
    if (stored !== undefined && !draft.hasLoaded(file) && !mayHaveLinks(file, stored)) continue;
    const text = await draft.read(file).catch(() => null);
    if (text === null || !mayHaveLinks(file, text) || isNotUtf8(file, text)) continue;
    const rewritten = await rewrite(file, text);
    if (rewritten !== text) await draft.write(file, rewritten);
  }
}
