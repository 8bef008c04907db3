// Marks the words of a search, in a hit and in the text that the hit opens.
import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Range } from "../../../search/excerpt.ts";
import { findBestMatch, findMatchingRanges } from "../../../search/highlight.ts";
import { parseQuery, type Query } from "../../../search/query.ts";
import { route } from "../route.ts";

const MarkedQuery = createContext<Query | undefined>(undefined);

export const MarkedText = ({ text, matches }: { text: string; matches: Range[] }) => (
  <>
    {matches.map(([start, end], i) => (
      <>
        {text.slice(matches[i - 1]?.[1] ?? 0, start)}
        <mark>{text.slice(start, end)}</mark>
      </>
    ))}
    {text.slice(matches.at(-1)?.[1] ?? 0)}
  </>
);

/** Plain text, whose matching words are marked if it is inside `Matches`. */
export function Markable({ text }: { text: string }) {
  const query = useContext(MarkedQuery);
  return query ? <MarkedText text={text} matches={findMatchingRanges(text, query)} /> : text;
}

/** Finds the first mark at or after the place where the text of `root` matches `query` best. */
function findBestMark(root: Element, query: Query): Element | null {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const marks: { element: Element; end: number }[] = [];
  let text = "";
  while (walker.nextNode()) {
    const { textContent, parentElement } = walker.currentNode;
    text += ` ${textContent}`;
    if (parentElement?.matches("mark")) marks.push({ element: parentElement, end: text.length });
  }
  const best = findBestMatch(text, query);
  return (marks.find(({ end }) => end > best) ?? marks.at(-1))?.element ?? null;
}

/**
 * Marks the words of the address's `mark` in its children, and scrolls to the best match. If the address has `near`, it
 * scrolls to the match among those words instead.
 */
export function Matches({ children }: { children: ComponentChildren }) {
  const { mark, near } = route.use();
  const query = useMemo(() => (mark ? parseQuery(mark, { prefix: true }) : undefined), [mark]);
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!query || !root.current) return;
    findBestMark(root.current, near ? parseQuery(near) : query)?.scrollIntoView({ block: "center" });
  }, [query, near]);
  return (
    <div ref={root}>
      <MarkedQuery.Provider value={query}>{children}</MarkedQuery.Provider>
    </div>
  );
}
