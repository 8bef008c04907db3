// Which notes to hand to an agent with a prompt. It weighs the same clues as a search, but must also know when to keep
// quiet, so its score is an amount of evidence and not a place in an order.

import type { NoteFolder } from "../notes/folder.ts";
import type { Note } from "../notes/format.ts";
import { isIndexFile } from "../notes/names.ts";
import { specificity } from "../text/common-terms.ts";
import type { Caches } from "./caches.ts";
import { notesIn } from "./digest.ts";
import { type Clue, gatherClues } from "./evidence.ts";
import { refreshFolders } from "./note-index.ts";
import { parseQuery } from "./query.ts";
import type { Sized } from "./text-index.ts";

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

function bearing(clues: Clue[], docs: Map<number, Sized>, isNote: (doc: Sized) => boolean): Sized[] {
  const usualLength = [...docs.values()].reduce((total, doc) => total + doc.length, 0) / docs.size;
  const all = docs.size + UNSEEN_NOTES;
  const evidence = new Map<Sized, number>();
  let asked = 1;
  for (const { terms, weight, places } of clues) {
    const [term] = terms;
    const rarity = Math.log(1 + all / Math.max(1, places.size)) / Math.log(1 + all);
    const worth = weight * rarity * (term ? specificity(term) : 1);
    if (term) asked += worth;
    for (const [id, own] of places) {
      const doc = docs.get(id) as Sized;
      const inBody = 2 / (1 + doc.length / usualLength);
      const count = own.length * inBody + own.filter((place) => place & 1).length * (HEADING - inBody);
      evidence.set(doc, (evidence.get(doc) ?? 0) + (worth * count) / (count + 2));
    }
  }
  // A longer prompt has more chances to match by accident.
  const enough = ENOUGH * Math.sqrt(asked);
  const best: [Sized, number][] = [];
  const strong = [...evidence].filter(([, score]) => score >= enough);
  for (const [doc, score] of strong.sort((a, b) => b[1] - a[1] || b[0].last - a[0].last)) {
    if (best.length === MOST || score < NEAR_BEST * (best[0]?.[1] ?? 0)) break;
    if (isNote(doc)) best.push([doc, score]);
  }
  return best.map(([doc]) => doc);
}

export async function recall(caches: Caches, folders: NoteFolder[], prompt: string): Promise<RecalledNote[]> {
  const query = parseQuery(prompt, { dates: false });
  if (query.terms.length === 0) return [];
  return caches.notes.use(
    async (index) => {
      await refreshFolders(caches, index, folders);
      return index.read(() => {
        const docs = new Map<number, Sized>();
        for (const { dir } of folders) {
          for (const doc of notesIn(index, dir)) if (doc.passages > 0) docs.set(doc.id, doc);
        }
        const isNote = (doc: Sized): boolean => !folders.some(({ dir }) => isIndexFile(dir, index.details(doc).path));
        return bearing(gatherClues(index, query, docs), docs, isNote).map((doc) => {
          const paragraphs = index.passages(doc);
          return { ...index.details(doc), body: paragraphs.map(({ text }) => text).join("") };
        });
      });
    },
    { wait: false },
  );
}
