// Keeps unsaved edits in the tab's storage, so that they survive a reload or a visit to another note or view.
import type { Destination, ReviewItem } from "../../index.ts";
import { shownFolder } from "./note-folders.ts";
import { currentProjectDir } from "./paths.ts";
import { createSharedState } from "./shared-state.ts";

interface Edits {
  /** `shown` is the file's text when editing began, and `typed` is the edited text. */
  file: { path: string; shown: string; typed: string };
  newNote: { folder?: string; type?: string; name?: string; description?: string; typed?: string };
  review: { item: ReviewItem; typed?: string; destination?: Destination };
}

const storageKey = (kind: keyof Edits, name = ""): string => `${currentProjectDir()}\n${kind}\n${name}`;

/** The edits of every project. The storage has only a copy, because it may be full. */
const edits = new Map<string, unknown>(
  Object.entries(sessionStorage).flatMap(([key, json]) => (key.includes("\n") ? [[key, JSON.parse(json)]] : [])),
);
const changes = createSharedState(0);

// Closing the tab deletes its storage, whichever view is open.
addEventListener("beforeunload", (event) => {
  if (edits.size > 0) event.preventDefault();
});

export const listUnsavedEdits = <Kind extends keyof Edits>(kind: Kind): Edits[Kind][] =>
  [...edits].flatMap(([key, edit]) => (key.startsWith(storageKey(kind)) ? [edit as Edits[Kind]] : []));

export function useUnsavedEdit<Kind extends keyof Edits>(kind: Kind, name: string) {
  const key = storageKey(kind, name);
  changes.use();
  function update(next: Edits[Kind] | undefined): void {
    if (next) edits.set(key, next);
    else edits.delete(key);
    changes.set(changes.get() + 1);
    sessionStorage.removeItem(key);
    try {
      if (next) sessionStorage.setItem(key, JSON.stringify(next));
    } catch {
      // The storage is full. The edit is still on the page, and can be saved.
    }
  }
  return [edits.get(key) as Edits[Kind] | undefined, update] as const;
}

/** The unsaved edit of a note in the folder that is shown. */
export const useUnsavedNote = (name: string) => useUnsavedEdit("file", `${shownFolder()}\n${name}`);

/** Lists the notes in the folder that is shown that have an unsaved edit. Some may be gone from the disk. */
export function useUnsavedNames(): string[] {
  const prefix = storageKey("file", `${shownFolder()}\n`);
  changes.use();
  return [...edits.keys()].flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []));
}
