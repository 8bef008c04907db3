// Takes away, or redirects, the links to files that are deleted or renamed.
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

/** `text` with each link for which `replace` gives a string replaced by it. */
export function replaceLinks(
  file: string,
  text: string,
  replace: (target: string, link: Link) => string | undefined,
): string {
  return parseMemoryLines(file, text)
    .map(({ text: line, links }) => spliceLinks(line, links, (link) => replace(resolveLinkTarget(file, link), link)))
    .join("");
}

/** A link from `file` to `target`, written the way that `link` was. A reference stays, since its definition is redirected. */
export function redirectLink(file: string, link: Link, target: string): string | undefined {
  return link.form === "reference" ? undefined : formatWithTarget(link, relativePosix(path.dirname(file), target));
}

/**
 * `text` without its entries for the `gone` files, and their definitions. Any other link to one becomes its label, except
 * that a note may keep a `[[name]]`, which promises no file. An entry or a link stays unless `mayRemove` allows its text.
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

/** Takes the `gone` files out of the index and its pages, or what `without` takes. A page that is left empty goes too. */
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

/** Rewrites each Markdown file of the folder that has a link in it. One that cannot be read exactly is left alone. */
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
    const now = await rewrite(file, text);
    if (now !== text) await draft.write(file, now);
  }
}
