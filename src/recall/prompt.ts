// Which notes to hand to an agent with a prompt. It weighs the same clues as a search, but must also know when to keep
// quiet, so its score is an amount of evidence and not a place in an order.
import type { Note } from "../notes/format.ts";
import { isIndexFile } from "../notes/names.ts";
import type { Caches } from "./caches.ts";
import { specificity } from "./common-terms.ts";
import { type Clue, gatherClues } from "./evidence.ts";
import { refreshShelves, type Shelf } from "./note-index.ts";
import { parseQuery } from "./query.ts";
import type { Doc } from "./text-index.ts";

const MOST = 3;
/** About what one rare word in a note's description earns, in a prompt that has two. */
const ENOUGH = 0.45;
/** The share of the best note's evidence that another needs. */
const NEAR_BEST = 0.8;
/** What a word in a name or description counts for, against one in the body. */
const HEADING = 4;
/** A few notes are judged as if among this many more, so that a word in both of two notes is not taken for common. */
const UNSEEN_NOTES = 50;

export interface RecalledNote extends Note {
  /** With its secrets masked. */
  body: string;
}

function bearing(clues: Clue[], docs: Map<number, Doc>): Doc[] {
  const usualLength = [...docs.values()].reduce((total, doc) => total + doc.length, 0) / docs.size;
  const all = docs.size + UNSEEN_NOTES;
  const evidence = new Map<Doc, number>();
  let asked = 1;
  for (const { terms, weight, places } of clues) {
    const [term] = terms;
    const rarity = Math.log(1 + all / Math.max(1, places.size)) / Math.log(1 + all);
    const worth = weight * rarity * (term ? specificity(term) : 1);
    if (term) asked += worth;
    for (const [id, own] of places) {
      const doc = docs.get(id) as Doc;
      const inBody = 2 / (1 + doc.length / usualLength);
      const count = own.length * inBody + own.filter((place) => place & 1).length * (HEADING - inBody);
      evidence.set(doc, (evidence.get(doc) ?? 0) + (worth * count) / (count + 2));
    }
  }
  // A longer prompt has more chances to match by accident.
  const enough = ENOUGH * Math.sqrt(asked);
  const best = [...evidence]
    .filter(([, score]) => score >= enough)
    .sort((a, b) => b[1] - a[1] || b[0].last - a[0].last);
  return best.slice(0, MOST).flatMap(([doc, score]) => (score >= NEAR_BEST * (best[0]?.[1] ?? 0) ? [doc] : []));
}

export async function recall(caches: Caches, shelf: Shelf, prompt: string): Promise<RecalledNote[]> {
  const query = parseQuery(prompt, { dates: false });
  if (query.terms.length === 0) return [];
  return caches.notes.use(
    async (index) => {
      await refreshShelves(caches, index, [shelf]);
      return index.read(() => {
        const docs = new Map<number, Doc>();
        for (const doc of index.docs(shelf.dir)) if (!isIndexFile(shelf.dir, doc.key)) docs.set(doc.id, doc);
        return bearing(gatherClues(index, query, docs), docs).map((doc) => {
          const [, ...paragraphs] = index.passages(doc);
          return { ...index.details(doc), body: paragraphs.map(({ text }) => text).join("") };
        });
      });
    },
    { wait: false },
  );
}
