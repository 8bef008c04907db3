// Unsaved edits. The tab keeps them through a reload, and through a look at another note or view.
import { useLayoutEffect, useState } from "preact/hooks";
import type { ReviewItem } from "../../index.ts";
import { currentProjectDir } from "./paths.ts";

interface Drafts {
  /** `shown` is the file's text when the editing began. */
  file: { shown: string; typed: string };
  review: { item: ReviewItem; typed: string };
}

const keyOf = (kind: keyof Drafts, name = ""): string => `${currentProjectDir()}\n${kind}\n${name}`;
const stored = (key: string) => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined;

export const listUnsavedEdits = <Kind extends keyof Drafts>(kind: Kind): Drafts[Kind][] =>
  Object.keys(sessionStorage)
    .filter((key) => key.startsWith(keyOf(kind)))
    .map(stored);

export function useUnsavedEdit<Kind extends keyof Drafts>(kind: Kind, name: string) {
  const key = keyOf(kind, name);
  const [draft, setDraft] = useState<Drafts[Kind] | undefined>(() => stored(key));
  useLayoutEffect(() => {
    // A tab's storage goes with the tab.
    const askFirst = (event: Event): void => event.preventDefault();
    if (draft) addEventListener("beforeunload", askFirst);
    return () => removeEventListener("beforeunload", askFirst);
  }, [!draft]);
  function keep(next: Drafts[Kind] | undefined): void {
    setDraft(next);
    sessionStorage.removeItem(key);
    try {
      if (next) sessionStorage.setItem(key, JSON.stringify(next));
    } catch {
      // The storage is full. The edit is still on the page, and can be saved.
    }
  }
  return [draft, keep] as const;
}
