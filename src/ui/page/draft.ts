import { useState } from "preact/hooks";
import { projectFolder } from "./place.ts";

interface Draft {
  /** The file's text when the editing began. */
  shown: string;
  typed: string;
}

/** An unsaved edit. The tab keeps it through a reload, and through a look at another note. */
export function useDraft(name: string): [Draft | undefined, (draft: Draft | undefined) => void] {
  const key = `${projectFolder()}\n${name}`;
  const [draft, setDraft] = useState<Draft | undefined>(
    () => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined,
  );
  function keep(next: Draft | undefined): void {
    setDraft(next);
    sessionStorage.removeItem(key);
    if (next) sessionStorage.setItem(key, JSON.stringify(next));
  }
  return [draft, keep];
}
