// The search index: documents, their passages and their postings in SQLite. Each note or transcript is one document.
import { crc32 } from "node:zlib";
import type { Database, SqlValue } from "../system/sqlite.ts";
import { listTerms, splitWords } from "../text/terms.ts";
import { DOC_LOG_SCHEMA, DocList, logDocChange } from "./doc-list.ts";
import {
  getSearchableText,
  type Heading,
  isProminent,
  PASSAGES_SCHEMA,
  type Passage,
  PassageStore,
  type ReadOptions,
} from "./passages.ts";
import { POSTINGS_SCHEMA, removePostings, writePostings } from "./postings.ts";
import { PostingsBuffer } from "./postings-buffer.ts";

const ROWS_PER_CHECK = 1000;
/** What the checksum of each table's rows covers. SQLite itself does not detect changed content. */
const CHECKSUMMED_COLUMNS = { docs: "entry", details: "details", summaries: "summary", passages: "marks || data" };

export const TABLES = ["digests", "docs", "doc_log", "details", "summaries", "passages", "segments", "postings"];
export const SCHEMA = `
  CREATE TABLE docs (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, scope TEXT, entry TEXT, checksum INTEGER);
  CREATE TABLE digests (scope TEXT PRIMARY KEY, stats TEXT, listing TEXT);
  CREATE TABLE details (doc INTEGER PRIMARY KEY, details TEXT, checksum INTEGER);
  CREATE TABLE summaries (doc INTEGER PRIMARY KEY, summary TEXT, checksum INTEGER);
  ${PASSAGES_SCHEMA}
  ${DOC_LOG_SCHEMA}
  ${POSTINGS_SCHEMA}`;

/** The numbers that the ranker needs for a document. */
export interface DocStats {
  id: number;
  /** The number of terms. */
  length: number;
  passages: number;
  /** The times of its earliest and latest content, in milliseconds. */
  first: number;
  last: number;
}

/** Enough to tell whether a document is up to date. Larger fields are in its details, which are read on demand. */
export interface Doc extends DocStats {
  key: string;
  /** The memory folder or the project. */
  scope: string;
  /** The version of the file when it was last read to its end. */
  version: string;
}

export type SearchableIndex = Pick<TextIndex, "db" | "passageStarts" | "passageAt" | "findLiteral">;

function withChecksum(value: unknown): [json: string, checksum: number] {
  const json = JSON.stringify(value);
  return [json, crc32(json)];
}

export class TextIndex<D extends Doc = Doc, Details = unknown, P extends Passage = Passage> {
  /** Results that stay valid until another process writes to the search index. */
  readonly memo = new Map<string, unknown>();
  private readonly docsByScope = new Map<string | undefined, DocList<D>>();
  private dataVersion = 0;
  private buffer = new PostingsBuffer();
  private readonly texts: PassageStore<P>;
  readonly db: Database;

  constructor(db: Database) {
    this.db = db;
    this.texts = new PassageStore(db);
    this.dropStaleMemos();
  }

  /** Forgets memoised results if another process has written since the last call. */
  dropStaleMemos(): void {
    const version = this.db.get<{ data_version: number }>("PRAGMA data_version")?.data_version ?? 0;
    if (version === this.dataVersion) return;
    this.dataVersion = version;
    for (const list of this.docsByScope.values()) list.mayBeStale = true;
    this.memo.clear();
  }

  /** Runs `work` in a read transaction, so that it sees one consistent state. */
  read<T>(work: () => T): T {
    this.db.exec("BEGIN");
    try {
      this.dropStaleMemos();
      return work();
    } finally {
      this.db.exec("COMMIT");
    }
  }

  write<T>(work: () => T): T {
    // The page cache starts small, which suits a search. If a write overflows it, SQLite blocks readers.
    this.db.exec("PRAGMA cache_size = -16000");
    try {
      return this.db.transaction(() => {
        this.dropStaleMemos();
        const result = work();
        writePostings(this.db, this.buffer.pack());
        return result;
      });
    } catch (error) {
      // A list may have read changes that were then rolled back.
      this.docsByScope.clear();
      throw error;
    } finally {
      this.buffer = this.buffer.reset();
      for (const list of this.docsByScope.values()) list.mayBeStale = true;
    }
  }

  /** Rewrites the file, so that no removed text is left in its free pages. */
  compact(): void {
    this.db.exec("VACUUM");
  }

  /** Checks the file for corruption. It reads the whole file, so call it only after a failure. */
  isIntact(): boolean {
    const { db } = this;
    if (db.get<{ integrity_check: string }>("PRAGMA integrity_check(1)")?.integrity_check !== "ok") return false;
    if (db.get("SELECT 1 FROM digests WHERE NOT json_valid(stats)")) return false;
    return Object.entries(CHECKSUMMED_COLUMNS).every(([table, column]) => {
      const sql = `SELECT rowid AS id, CAST(${column} AS BLOB) AS json, checksum FROM ${table} WHERE rowid > ? ORDER BY 1 LIMIT ${ROWS_PER_CHECK}`;
      for (let after: number | undefined = 0; after !== undefined; ) {
        const rows: { id: number; json: Uint8Array; checksum: number }[] = db.all(sql, after);
        if (rows.some(({ json, checksum }) => crc32(Buffer.from(json ?? "")) !== checksum)) return false;
        after = rows.at(-1)?.id;
      }
      return true;
    });
  }

  /** Selects a JSON column. Joining the values in SQLite is much faster than fetching them as separate rows. */
  private list<T>(column: string, from: string, ...params: SqlValue[]): T[] {
    const row = this.db.get<{ json: string | null }>(`SELECT group_concat(${column}) AS json FROM ${from}`, ...params);
    return JSON.parse(`[${row?.json ?? ""}]`);
  }

  docs(scope?: string): D[] {
    const list = this.docsByScope.get(scope) ?? new DocList<D>(this.db, scope);
    this.docsByScope.set(scope, list);
    return list.read(() => this.list("entry", "docs WHERE ?1 IS NULL OR scope = ?1", scope ?? null));
  }

  find = (key: string): D | undefined => this.list<D>("entry", "docs WHERE key = ?", key)[0];
  findAll = (keys: string[]): D[] =>
    this.list("entry", "docs WHERE key IN (SELECT value FROM json_each(?))", JSON.stringify(keys));
  details = (doc: DocStats): Details => this.list<Details>("details", "details WHERE doc = ?", doc.id)[0] as Details;

  /** A summary is stored apart from the details, which are read far more often and must stay small. */
  summary = <Summary>(doc: DocStats): Summary | undefined =>
    this.list<Summary>("summary", "summaries WHERE doc = ?", doc.id)[0];

  /** Reads two or more fields of a summary by their JSON paths, which is far faster than parsing all of it. */
  summaryFields = (doc: DocStats, paths: string[]): unknown[] =>
    this.list<unknown[]>(
      `json_extract(summary, ${paths.map(() => "?")})`,
      "summaries WHERE doc = ?",
      ...paths,
      doc.id,
    )[0] ?? [];

  saveSummary(doc: DocStats, summary: unknown): void {
    this.db.run("REPLACE INTO summaries VALUES (?, ?, ?)", doc.id, ...withChecksum(summary));
  }

  /** The distinct string values of one field of the details. */
  distinctDetails(field: keyof Details & string): string[] {
    const values = this.list<unknown>("DISTINCT details -> ?", "details", field);
    return values.filter((value) => typeof value === "string");
  }

  passages = (doc: DocStats, options?: ReadOptions): P[] => this.texts.list(doc.id, doc.length, options);
  passagesAround = (doc: DocStats, uuid: string): P[] => this.texts.around(doc.id, uuid);
  passageStarts = (doc: DocStats): number[] => this.texts.starts(doc.id);
  passageAt = (doc: DocStats, start: number): P | Heading => this.texts.at(doc.id, start) as P | Heading;
  lastReply = (doc: DocStats): P | undefined => this.texts.lastReply(doc.id);
  findLiteral = (docs: DocStats[], text: string): Map<number, number[]> =>
    this.texts.findLiteral(
      docs.map(({ id }) => id),
      text,
    );

  /** Stores a document, as a new one if it has no id, and appends `passages` to it. Call it only inside `write`. */
  save(fields: Omit<D, "id"> & { id?: number }, details: Details, passages: (P | Heading)[] = []): D {
    const { db } = this;
    const id = fields.id ?? db.run("INSERT INTO docs (key) VALUES (?)", fields.key).lastInsertRowid;
    const doc = { ...fields, id, passages: fields.passages + passages.length } as D;
    const stored = passages.map((passage) => {
      const [start, prominent] = [doc.length, isProminent(passage)];
      // The gap keeps the last word of one passage from pairing with the first of the next.
      doc.length = this.buffer.add(id, start, getSearchableText(passage), prominent) + 1;
      return { start, prominent, json: JSON.stringify(passage) };
    });
    this.texts.append(id, stored);
    db.run("UPDATE docs SET scope = ?, entry = ?, checksum = ? WHERE id = ?", doc.scope, ...withChecksum(doc), id);
    logDocChange(db, id);
    db.run("REPLACE INTO details VALUES (?, ?, ?)", id, ...withChecksum(details));
    return doc;
  }

  /** Changes some fields of the current version of each document. Documents that have been removed are skipped. */
  update(docs: D[], change: (current: D) => Partial<D>): void {
    if (docs.length === 0) return;
    this.write(() => {
      for (const doc of this.findAll(docs.map(({ key }) => key)))
        this.save({ ...doc, ...change(doc) }, this.details(doc));
    });
  }

  /** Removes documents and their postings. Call it only inside `write`, and before saving any of them in that write. */
  remove(docs: D[]): void {
    const terms = new Set<string>();
    for (const doc of docs) {
      const passages = this.texts.withHeadings(doc.id);
      for (const word of new Set(passages.flatMap((passage) => splitWords(getSearchableText(passage)))))
        for (const term of listTerms(word)) terms.add(term);
      for (const table of ["details", "summaries", "passages"])
        this.db.run(`DELETE FROM ${table} WHERE doc = ?`, doc.id);
      this.db.run("DELETE FROM docs WHERE id = ?", doc.id);
      logDocChange(this.db, doc.id);
    }
    removePostings(this.db, terms, new Set(docs.map(({ id }) => id)));
  }
}
