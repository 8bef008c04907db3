// The inverted index, which stores where each term occurs. A term's row is a blob with one run for each document: its
// id, then 1 more than each occurrence's distance from the one before, then a zero byte. A number takes 7 bits a byte,
// lowest first, so none has a zero byte. Reading one blob is much faster than reading a row for each occurrence.
// New runs are appended to the newest segment only, so a write does not get slower as the search index grows.
import type { Database } from "../system/sqlite.ts";

export const POSTINGS_SCHEMA = `
  CREATE TABLE segments (id INTEGER PRIMARY KEY, size INTEGER);
  CREATE TABLE postings (segment INTEGER, term TEXT, runs BLOB, PRIMARY KEY (segment, term)) WITHOUT ROWID;`;

/** The cache is damaged, or has another format. */
export class UnusableCacheError extends Error {}

const SEGMENT_BYTES = 1_500_000;
const END_OF_RUN = 0;
const MAX_NUMBER_BYTES = 5;
const ALL_SEGMENTS = "segments CROSS JOIN postings ON segment = segments.id";

/** A term's occurrences in each document, in order. Each is twice its position, plus 1 in a heading or user turn. */
export type Postings = Map<number, Int32Array>;

export interface PackedPostings {
  /** Pairs of a document's id and an occurrence, for one term after another. */
  values: Int32Array;
  /** Each term, with where its pairs start and end. */
  spans: [term: string, from: number, to: number][];
}

function readRows(db: Database, term: string): { segment: number; runs: Uint8Array }[] {
  return db.all(`SELECT segment, runs FROM ${ALL_SEGMENTS} AND term = ?`, term);
}

/** Returns the position after the number. */
function writeNumber(bytes: Uint8Array, position: number, value: number): number {
  let at = position;
  let rest = value;
  for (; rest > 127; rest >>>= 7) bytes[at++] = (rest & 127) | 128;
  bytes[at] = rest;
  return at + 1;
}

/** Visits each run with its occurrences, as a range of `values`, and with the position after its last byte. */
function decodeRuns(
  runs: Uint8Array,
  visit: (doc: number, values: Int32Array, from: number, to: number, end: number) => void,
): void {
  if (runs.at(-1) !== END_OF_RUN) throw new UnusableCacheError("The cache is damaged.");
  const values = new Int32Array(runs.length);
  for (let i = 0, doc = 0, from = 0, to = 0, occurrence = 0; i < runs.length; ) {
    let byte = runs[i++] as number;
    let number = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      byte = runs[i++] as number;
      number |= (byte & 127) << shift;
    }
    if (number === END_OF_RUN) {
      if (from === to) throw new UnusableCacheError("The cache is damaged.");
      visit(doc, values, from, to, i);
      doc = occurrence = 0;
      from = to;
    } else if (doc === 0) doc = number;
    else values[to++] = occurrence += number - 1;
  }
}

/** Writes the runs of the pairs between `from` and `to`. Returns the position after them. */
function encodeRuns(bytes: Uint8Array, position: number, values: Int32Array, from: number, to: number): number {
  let at = position;
  for (let i = from; i < to; ) {
    const doc = values[i] as number;
    at = writeNumber(bytes, at, doc);
    for (let last = 0; i < to && values[i] === doc; i += 2) {
      at = writeNumber(bytes, at, (values[i + 1] as number) - last + 1);
      last = values[i + 1] as number;
    }
    bytes[at++] = END_OF_RUN;
  }
  return at;
}

export function writePostings(db: Database, { values, spans }: PackedPostings): void {
  if (spans.length === 0) return;
  const newest = db.get<{ id: number; size: number }>("SELECT id, size FROM segments ORDER BY id DESC LIMIT 1");
  const { id, size } = newest && newest.size < SEGMENT_BYTES ? newest : { id: (newest?.id ?? 0) + 1, size: 0 };
  const bytes = Buffer.allocUnsafe(values.length * (MAX_NUMBER_BYTES + 1));
  let end = 0;
  // One statement writes all terms, because a statement costs more than a row. A range is `start << 26 | length`.
  const ranges = spans.map(([term, from, to]) => {
    const start = end;
    end = encodeRuns(bytes, start, values, from, to);
    return `${JSON.stringify(term)}:${start * 2 ** 26 + end - start}`;
  });
  db.run(
    `INSERT INTO postings SELECT ?, key, substr(?, (value >> 26) + 1, value & 0x3ffffff) FROM json_each(?) ORDER BY key
      ON CONFLICT DO UPDATE SET runs = CAST(runs || excluded.runs AS BLOB)`,
    id,
    bytes.subarray(0, end),
    `{${ranges.join()}}`,
  );
  db.run("REPLACE INTO segments VALUES (?, ?)", id, size + end);
}

/** Reads and merges the postings of `terms`, for the `wanted` documents only. */
export function readPostings(db: Database, terms: string[], wanted: { has(doc: number): boolean }): Postings {
  const postings: Postings = new Map();
  for (const { runs } of terms.flatMap((term) => readRows(db, term))) {
    decodeRuns(runs, (doc, values, from, to) => {
      if (!wanted.has(doc)) return;
      const earlier = postings.get(doc);
      if (!earlier) return void postings.set(doc, values.subarray(from, to));
      const joined = new Int32Array(earlier.length + to - from);
      joined.set(earlier);
      joined.set(values.subarray(from, to), earlier.length);
      postings.set(doc, terms.length > 1 ? joined.sort() : joined);
    });
  }
  return postings;
}

/** The most common terms that start with `prefix`. */
export function findCompletions(db: Database, prefix: string, limit: number): string[] {
  const sql = `SELECT term FROM ${ALL_SEGMENTS} AND term >= ?1 AND term < ?1 || char(0x10ffff)
    GROUP BY term ORDER BY sum(length(runs)) DESC LIMIT CAST(?2 AS INTEGER)`;
  return db.all<{ term: string }>(sql, prefix, limit).map(({ term }) => term);
}

/** Those of `terms` that occur in any document of any project. */
export function findIndexedTerms(db: Database, terms: string[]): string[] {
  const sql = `SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM ${ALL_SEGMENTS} AND term = value)`;
  return db.all<{ value: string }>(sql, JSON.stringify(terms)).map(({ value }) => value);
}

export function removePostings(db: Database, terms: Iterable<string>, docs: Set<number>): void {
  for (const term of terms) {
    for (const { segment, runs } of readRows(db, term)) {
      const kept = Buffer.from(runs);
      let [size, start] = [0, 0];
      decodeRuns(runs, (doc, _values, _from, _to, end) => {
        if (!docs.has(doc)) {
          if (size < start) kept.copyWithin(size, start, end);
          size += end - start;
        }
        start = end;
      });
      const row = "segment = ? AND term = ?";
      if (size === 0) db.run(`DELETE FROM postings WHERE ${row}`, segment, term);
      else if (size < runs.length)
        db.run(`UPDATE postings SET runs = ? WHERE ${row}`, kept.subarray(0, size), segment, term);
    }
  }
}
