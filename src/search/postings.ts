// The inverted index, which stores where each term occurs. A term's row is a blob of 32-bit integers with one run for
// each document: `-doc, count, occurrence…`. Reading one blob is much faster than reading a row for each occurrence.
// New runs are appended to the newest segment only, so a write does not get slower as the search index grows.
import type { Database } from "../system/sqlite.ts";
import type { PackedPostings } from "./postings-buffer.ts";

export const POSTINGS_SCHEMA = `
  CREATE TABLE segments (id INTEGER PRIMARY KEY, size INTEGER);
  CREATE TABLE postings (segment INTEGER, term TEXT, runs BLOB, UNIQUE (segment, term));`;

/** The cache is damaged, or has another format. */
export class UnusableCacheError extends Error {}

const SEGMENT_SIZE = 500_000;
const ALL_SEGMENTS = "segments CROSS JOIN postings ON segment = segments.id";

/** A term's occurrences in each document, in order. Each is twice its position, plus 1 in a heading or user turn. */
export type Postings = Map<number, Int32Array>;

function readRows(db: Database, term: string): { id: number; values: Int32Array }[] {
  const sql = `SELECT postings.rowid AS id, runs FROM ${ALL_SEGMENTS} AND term = ?`;
  const rows = db.all<{ id: number; runs: Uint8Array }>(sql, term);
  return rows.map(({ id, runs }) => ({ id, values: new Int32Array(new Uint8Array(runs).buffer) }));
}

function forEachRun(values: Int32Array, visit: (doc: number, from: number, to: number) => void): void {
  for (let i = 0; i < values.length; ) {
    const to = i + 2 + (values[i + 1] as number);
    if (!(to > i + 2 && to <= values.length)) throw new UnusableCacheError("The cache is damaged.");
    visit(-(values[i] as number), i + 2, to);
    i = to;
  }
}

export function writePostings(db: Database, { values, spans }: PackedPostings): void {
  if (spans.length === 0) return;
  const newest = db.get<{ id: number; size: number }>("SELECT id, size FROM segments ORDER BY id DESC LIMIT 1");
  const { id, size } = newest && newest.size < SEGMENT_SIZE ? newest : { id: (newest?.id ?? 0) + 1, size: 0 };
  // One statement writes all terms, because a statement costs more than a row. A range is `start << 26 | length`.
  const ranges = spans.map(([term, from, to]) => `${JSON.stringify(term)}:${from * 2 ** 26 + to - from}`);
  db.run(
    `INSERT INTO postings SELECT ?, key, substr(?, (value >> 26) * 4 + 1, (value & 0x3ffffff) * 4) FROM json_each(?) WHERE true
      ON CONFLICT DO UPDATE SET runs = CAST(runs || excluded.runs AS BLOB)`,
    id,
    Buffer.from(values.buffer),
    `{${ranges.sort().join()}}`,
  );
  db.run("REPLACE INTO segments VALUES (?, ?)", id, size + values.length);
}

/** Reads and merges the postings of `terms`, for the `wanted` documents only. */
export function readPostings(db: Database, terms: string[], wanted: { has(doc: number): boolean }): Postings {
  const postings: Postings = new Map();
  for (const { values } of terms.flatMap((term) => readRows(db, term))) {
    forEachRun(values, (doc, from, to) => {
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
    for (const { id, values } of readRows(db, term)) {
      let kept = 0;
      forEachRun(values, (doc, from, to) => {
        if (docs.has(doc)) return;
        if (kept < from - 2) values.copyWithin(kept, from - 2, to);
        kept += to - from + 2;
      });
      if (kept === 0) db.run("DELETE FROM postings WHERE rowid = ?", id);
      else if (kept < values.length)
        db.run("UPDATE postings SET runs = ? WHERE rowid = ?", Buffer.from(values.buffer, 0, kept * 4), id);
    }
  }
}
