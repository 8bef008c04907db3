// Keeps unsaved edits in the tab's storage, so that they survive a reload or a visit to another note or view.
import { useLayoutEffect, useState } from "preact/hooks";
import type { ReviewItem } from "../../index.ts";
import { currentProjectDir } from "./paths.ts";

interface Edits {
  /** `shown` is the file's text when editing began, and `typed` is the edited text. */
  file: { shown: string; typed: string };
  review: { item: ReviewItem; typed: string };
}

const storageKey = (kind: keyof Edits, name = ""): string => `${currentProjectDir()}\n${kind}\n${name}`;
const readStored = (key: string) => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined;

export const listUnsavedEdits = <Kind extends keyof Edits>(kind: Kind): Edits[Kind][] =>
  Object.keys(sessionStorage)
    .filter((key) => key.startsWith(storageKey(kind)))
    .map(readStored);

export function useUnsavedEdit<Kind extends keyof Edits>(kind: Kind, name: string) {
  const key = storageKey(kind, name);
  const [edit, setEdit] = useState<Edits[Kind] | undefined>(() => readStored(key));
  useLayoutEffect(() => {
    // Closing the tab deletes its storage.
    const askFirst = (event: Event): void => event.preventDefault();
    if (edit) addEventListener("beforeunload", askFirst);
    return () => removeEventListener("beforeunload", askFirst);
  }, [!edit]);
  function update(next: Edits[Kind] | undefined): void {
    setEdit(next);
    sessionStorage.removeItem(key);
    try {
      if (next) sessionStorage.setItem(key, JSON.stringify(next));
    } catch {
      // The storage is full. The edit is still on the page, and can be saved.
    }
  }
  return [edit, update] as const;
}
