import type { Note } from "../notes/format.ts";
import { isIndexFile } from "../notes/names.ts";
import type { Caches } from "./caches.ts";
import { refreshShelves, type Shelf } from "./note-index.ts";
import { parseQuery } from "./query.ts";
import { rank } from "./rank.ts";

export interface RecalledNote extends Note {
  /** With its secrets masked. */
  body: string;
}

export function recall(caches: Caches, shelf: Shelf, prompt: string): Promise<RecalledNote[]> {
  const query = parseQuery(prompt, { dates: false });
  return caches.notes.use(
    async (index) => {
      await refreshShelves(caches, index, [shelf]);
      return index.read(() => {
        const docs = index.docs(shelf.dir).filter(({ key }) => !isIndexFile(shelf.dir, key));
        const { hits } = rank(index, docs, query, 3);
        return hits
          .filter(({ score }) => score > 0.7)
          .slice(0, 3)
          .map(({ doc }) => {
            const body = index
              .passages(doc)
              .slice(1)
              .map(({ text }) => text)
              .join("");
            return { ...index.details(doc), body };
          });
      });
    },
    { wait: false },
  );
}
