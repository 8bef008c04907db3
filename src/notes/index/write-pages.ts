import path from "node:path";
import type { Draft } from "../../changes/draft.ts";
import { appendLines, countLineEnds, detectLineEnd } from "../../markdown/lines.ts";
import { formatLink } from "../../markdown/links.ts";
import { indexPath, type Page, pageName, parsePagePath } from "../names.ts";
import { entryTarget, type IndexBlock, joinBlocks, parseBlocks } from "./entries.ts";
import { insertAtTop } from "./insert-lines.ts";
import { fillRatio, TARGET_FILL } from "./limits.ts";
import { PAGE_HEADING } from "./pages.ts";

/** If the index links to more pages of one level than this, the older links move to a page of the next level. */
const MAX_PAGE_LINKS = 6;

export const fitsPage = (entry: string): boolean =>
  fillRatio(countLineEnds(entry) + 3, `${PAGE_HEADING}\r\n\r\n${entry}`.length) <= 1;

function formatPageLink(page: Page): string {
  const label = page.level > 1 ? `Pages of older notes, list ${page.number}` : `Older notes, page ${page.number}`;
  return `- ${formatLink(label, pageName(page))} — more of this index; read it if nothing here fits`;
}

function findPageLinks(dir: string, blocks: IndexBlock[], level: number): (Page & { block: IndexBlock })[] {
  return blocks.flatMap((block) => {
    const page = parsePagePath(dir, entryTarget(block) ?? "");
    return page?.level === level ? { ...page, block } : [];
  });
}

/** Appends `entries` to the newest page of `level`, adding pages as needed. Returns the index with their links. */
export async function moveEntriesToPages(
  draft: Draft,
  dir: string,
  index: string,
  entries: string[],
  written = new Set<string>(),
  level = 1,
): Promise<string> {
  const eol = detectLineEnd(index);
  const pagePath = (number: number): string => path.join(dir, pageName({ level, number }));
  let number = Math.max(0, ...findPageLinks(dir, parseBlocks(indexPath(dir), index), level).map((page) => page.number));
  let text = number > 0 ? await draft.read(pagePath(number)) : null;
  const links: string[] = [];
  for (const entry of entries) {
    if (text === null || fillRatio(countLineEnds(text + entry), text.length + entry.length) > TARGET_FILL) {
      do number++;
      while (await draft.exists(pagePath(number)));
      text = PAGE_HEADING + eol + eol;
      links.unshift(formatPageLink({ level, number }));
    }
    text = appendLines(text, entry);
    await draft.write(pagePath(number), text);
    if (level === 1) written.add(pagePath(number));
  }
  if (links.length === 0) return index;

  const blocks = parseBlocks(indexPath(dir), insertAtTop(indexPath(dir), index, links.join(eol)));
  const pages = findPageLinks(dir, blocks, level).sort((a, b) => a.number - b.number);
  if (pages.length <= MAX_PAGE_LINKS) return joinBlocks(blocks);
  const older = new Set(pages.slice(0, -1).map(({ block }) => block));
  const rest = joinBlocks(blocks.filter((block) => !older.has(block)));
  const olderLinks = [...older].map((block) => block.text);
  return moveEntriesToPages(draft, dir, rest, olderLinks, written, level + 1);
}
