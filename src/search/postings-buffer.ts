// Text on its way into the postings. Occurrences are kept as flat lists of numbers, and sorted by term only when they
// are written: a list for each term would spend most of a first indexing on the garbage collector.
import { analyse, wordsOf } from "../text/terms.ts";

const NONE = -1;
/** How many words are remembered from one transaction to the next. */
const MAX_WORDS = 100_000;

export interface Packed {
  /** The runs of every term, one term after the other. */
  values: Int32Array;
  /** Each term, with where its runs start and end. */
  spans: [term: string, from: number, to: number][];
}

/** The postings of one transaction. */
export class PostingsBuffer {
  private readonly terms: string[] = [];
  private readonly ids = new Map<string, number>();
  /** A word's one term, or the term of its whole and then those of its parts. */
  private readonly words = new Map<string, number | number[]>();
  /** Term, document and place of each occurrence. */
  private stream = new Int32Array(3 * 1024);
  private size = 0;

  /** An empty buffer. It is this one while that is small, since most words come again. */
  emptied(): PostingsBuffer {
    this.size = 0;
    return this.words.size < MAX_WORDS ? this : new PostingsBuffer();
  }

  private idOf(term: string): number {
    const id = this.ids.get(term);
    if (id !== undefined) return id;
    this.ids.set(term, this.terms.length);
    return this.terms.push(term) - 1;
  }

  private learn(found: string): number | number[] {
    // A copy, since a piece of a text keeps the whole text in memory.
    const word = ` ${found}`.slice(1);
    const { parts, whole } = analyse(word);
    const ids = parts.map((part) => this.idOf(part));
    const known = whole || ids.length > 1 ? [whole ? this.idOf(whole) : NONE, ...ids] : (ids[0] ?? NONE);
    this.words.set(word, known);
    return known;
  }

  private push(term: number, doc: number, place: number): void {
    if (this.size === this.stream.length) {
      const larger = new Int32Array(this.size * 2);
      larger.set(this.stream);
      this.stream = larger;
    }
    this.stream[this.size++] = term;
    this.stream[this.size++] = doc;
    this.stream[this.size++] = place;
  }

  /** Returns the position after the text. */
  add(doc: number, start: number, text: string, prominent: boolean): number {
    let place = start * 2 + Number(prominent);
    for (const word of wordsOf(text)) {
      const known = this.words.get(word) ?? this.learn(word);
      if (known === NONE) continue;
      if (typeof known === "number") {
        this.push(known, doc, place);
        place += 2;
        continue;
      }
      for (let i = 0; i < known.length; i++) {
        if (known[i] !== NONE) this.push(known[i] as number, doc, place);
        if (i > 0) place += 2;
      }
    }
    return place >> 1;
  }

  /** A counting sort: one pass to size each term's runs, and one to fill them. */
  pack(): Packed {
    const { stream, size, terms } = this;
    const [next, lastDoc, counter] = [0, 0, 0].map(() => new Int32Array(terms.length)) as [
      Int32Array,
      Int32Array,
      Int32Array,
    ];
    for (let i = 0; i < size; i += 3) {
      const term = stream[i] as number;
      (next[term] as number) += lastDoc[term] === stream[i + 1] ? 1 : 3;
      lastDoc[term] = stream[i + 1] as number;
    }
    const spans: Packed["spans"] = [];
    let total = 0;
    next.forEach((length, term) => {
      if (length > 0) spans.push([terms[term] as string, total, total + length]);
      next[term] = total;
      total += length;
    });
    const values = new Int32Array(total);
    lastDoc.fill(0);
    for (let i = 0; i < size; i += 3) {
      const term = stream[i] as number;
      const doc = stream[i + 1] as number;
      if (lastDoc[term] !== doc) {
        lastDoc[term] = doc;
        values[(next[term] as number)++] = -doc;
        counter[term] = (next[term] as number)++;
      }
      (values[counter[term] as number] as number)++;
      values[(next[term] as number)++] = stream[i + 2] as number;
    }
    return { values, spans };
  }
}
