// Collects the postings of one transaction. Occurrences go into one flat array and are grouped by term only at the end,
// because with an array for each term, the first indexing spends most of its time in the garbage collector.
import { analyseWord, splitWords } from "../text/terms.ts";
import type { PackedPostings } from "./postings.ts";

const NO_TERM = -1;
const MAX_CACHED_WORDS = 100_000;

export class PostingsBuffer {
  private readonly termIds = new Map<string, number>();
  /** The id of a word's only term. For a compound word, the id of the whole and then the ids of its parts. */
  private readonly termsByWord = new Map<string, number | number[]>();
  /** Three numbers for each occurrence: the term's id, the document's id and `2 * position + prominent`. */
  private occurrences = new Int32Array(3 * 1024);
  private size = 0;

  /** Returns an empty buffer. Most words occur again, so it reuses this one unless its word cache has grown large. */
  reset(): PostingsBuffer {
    this.size = 0;
    return this.termsByWord.size < MAX_CACHED_WORDS ? this : new PostingsBuffer();
  }

  private getTermId(term: string): number {
    let id = this.termIds.get(term);
    if (id === undefined) {
      id = this.termIds.size;
      this.termIds.set(term, id);
    }
    return id;
  }

  private addWord(found: string): number | number[] {
    // The word is copied, because a slice of a string keeps the whole string in memory.
    const word = ` ${found}`.slice(1);
    const { parts, whole } = analyseWord(word);
    const ids = parts.map((part) => this.getTermId(part));
    const terms = whole || ids.length > 1 ? [whole ? this.getTermId(whole) : NO_TERM, ...ids] : (ids[0] ?? NO_TERM);
    this.termsByWord.set(word, terms);
    return terms;
  }

  private push(term: number, doc: number, occurrence: number): void {
    if (this.size === this.occurrences.length) {
      const larger = new Int32Array(this.size * 2);
      larger.set(this.occurrences);
      this.occurrences = larger;
    }
    this.occurrences[this.size++] = term;
    this.occurrences[this.size++] = doc;
    this.occurrences[this.size++] = occurrence;
  }

  /** Adds the terms of `text`, beginning at position `start`. Returns the position after the last one. */
  add(doc: number, start: number, text: string, prominent: boolean): number {
    let occurrence = start * 2 + Number(prominent);
    for (const word of splitWords(text)) {
      const terms = this.termsByWord.get(word) ?? this.addWord(word);
      if (terms === NO_TERM) continue;
      if (typeof terms === "number") {
        this.push(terms, doc, occurrence);
        occurrence += 2;
        continue;
      }
      for (let i = 0; i < terms.length; i++) {
        if (terms[i] !== NO_TERM) this.push(terms[i] as number, doc, occurrence);
        if (i > 0) occurrence += 2;
      }
    }
    return occurrence >> 1;
  }

  /** Groups the occurrences by term with a counting sort: one pass sizes each term's span, and a second fills it. */
  pack(): PackedPostings {
    const { occurrences, size } = this;
    const terms = [...this.termIds.keys()];
    const nextSlot = new Int32Array(terms.length);
    for (let i = 0; i < size; i += 3) (nextSlot[occurrences[i] as number] as number) += 2;
    const spans: PackedPostings["spans"] = [];
    let total = 0;
    nextSlot.forEach((length, term) => {
      if (length > 0) spans.push([terms[term] as string, total, total + length]);
      nextSlot[term] = total;
      total += length;
    });
    const values = new Int32Array(total);
    for (let i = 0; i < size; i += 3) {
      const term = occurrences[i] as number;
      values[(nextSlot[term] as number)++] = occurrences[i + 1] as number;
      values[(nextSlot[term] as number)++] = occurrences[i + 2] as number;
    }
    return { values, spans };
  }
}
