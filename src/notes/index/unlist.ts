// Takes away, or redirects, the links to files that are deleted or renamed.
import path from "node:path";
import type { Draft } from "../../changes/draft.ts";
import { formatLink, type Link, linkedLines } from "../../markdown/links.ts";
import { relativePosix } from "../../system/paths.ts";
import { isIndexFile, pageAt } from "../names.ts";
import { hasLink, joined, mayLinkTo, parseBlocks, subjectOf, targetOf } from "./entries.ts";
import { isEmptyPage, readIndexFiles } from "./pages.ts";

/** `text` with each link for which `replace` gives a string replaced by it. */
export function replaceLinks(
  file: string,
  text: string,
  replace: (target: string, link: Link) => string | undefined,
): string {
  const replaced = (line: string, link: Link): string => {
    const now = replace(targetOf(file, link), link);
    return now === undefined ? line : line.slice(0, link.start) + now + line.slice(link.end);
  };
  return linkedLines(text)
    .map(({ text: line, links }) => links.reduceRight(replaced, line))
    .join("");
}

/** A link from `file` to `target`, written the way that `link` was. */
export function redirected(file: string, link: Link, target: string): string {
  const name = relativePosix(path.dirname(file), target);
  return link.wiki ? `[[${name.replace(/\.md$/, "")}]]` : formatLink(link.label, name);
}

/**
 * `text` without its entries for the `gone` files. Any other link to one becomes its label, except that a note may
 * keep a `[[name]]`, which promises no file.
 */
export function withoutLinksTo(dir: string, file: string, text: string, gone: Set<string>): string {
  const blocks = mayLinkTo(text, gone) ? parseBlocks(file, text) : [];
  if (!blocks.some(({ targets }) => targets.some((target) => gone.has(target)))) return text;
  const isIndex = isIndexFile(dir, file);
  const kept = joined(isIndex ? blocks.filter((block) => !gone.has(subjectOf(block) ?? "")) : blocks);
  return replaceLinks(file, kept, (target, { wiki, label }) =>
    gone.has(target) && (isIndex || !wiki) ? label : undefined,
  );
}

/** Takes the `gone` files out of the index and its pages. A page that is left empty goes too. */
export async function unlist(draft: Draft, dir: string, gone: Set<string>): Promise<void> {
  if (gone.size === 0) return;
  const emptied = new Set<string>();
  for (const { path: file, text } of await readIndexFiles(draft, dir)) {
    const rest = withoutLinksTo(dir, file, text, gone);
    if (rest === text) continue;
    if (pageAt(dir, file) && isEmptyPage(rest)) emptied.add(file);
    await draft.write(file, emptied.has(file) ? null : rest);
  }
  await unlist(draft, dir, emptied);
}

/** Rewrites each Markdown file of the folder that has a link in it. One that cannot be read exactly is left alone. */
export async function rewriteLinking(
  draft: Draft,
  dir: string,
  rewrite: (file: string, text: string) => string | Promise<string>,
): Promise<void> {
  for (const { path: file, text: stored } of (await draft.store.changes(dir, undefined, { texts: true })).files) {
    if (stored !== undefined && !draft.knows(file) && !hasLink(stored)) continue;
    const text = await draft.read(file).catch(() => null);
    if (text === null || !hasLink(text) || text.includes("\ufffd")) continue;
    const now = await rewrite(file, text);
    if (now !== text) await draft.write(file, now);
  }
}
