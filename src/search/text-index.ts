// Documents, their passages and their postings, in one SQLite file. A note is a document, and so is a transcript.
import { hashOf } from "../hosts/reading/values.ts";
import type { Database } from "../system/sqlite.ts";
import { analyse, wordsOf } from "../text/terms.ts";
import { POSTINGS_SCHEMA, removePostings, writePostings } from "./postings.ts";
import { PostingsBuffer } from "./postings-buffer.ts";

/** About how much text goes into one transaction. */
export const CHARS_A_WRITE = 3_000_000;
const ROWS_A_CHECK = 1000;
/** Each table of JSON texts, and its column. A row has a checksum, since SQLite has none. */
const CHECKED = { docs: "entry", details: "details", passages: "data" };

export const TABLES = ["digests", "docs", "details", "passages", "segments", "postings"];
export const SCHEMA = `
  CREATE TABLE docs (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, scope TEXT, entry TEXT, checksum INTEGER);
  CREATE TABLE digests (scope TEXT PRIMARY KEY, sizes TEXT, mark TEXT);
  CREATE TABLE details (doc INTEGER PRIMARY KEY, details TEXT, checksum INTEGER);
  CREATE TABLE passages (doc INTEGER, start INTEGER, prominent INTEGER, data TEXT, checksum INTEGER, UNIQUE (doc, start));
  ${POSTINGS_SCHEMA}`;

/** All that the ranker needs of a document. */
export interface Sized {
  id: number;
  /** In terms. */
  length: number;
  passages: number;
  /** The times that it spans, in milliseconds. */
  first: number;
  last: number;
}

/** What it takes to tell whether a document is up to date. The rest is in its details, which are read one at a time. */
export interface Doc extends Sized {
  key: string;
  /** The memory folder or the project. */
  scope: string;
  /** Of the source when it was last read to its end. */
  version: string;
}

export interface Passage {
  text: string;
  /** A user's turn and a heading are prominent. */
  role?: "user" | "assistant" | "heading";
  actions?: string[];
}

/** A note's name and description, or a session's title: it is searched, but is no part of the text. */
export interface Heading {
  role: "heading";
  text: string;
}

/** A heading is stored with its role first. */
const NO_HEADING = `data NOT GLOB '{"role":"heading"*'`;

function withChecksum(value: unknown): [json: string, checksum: number] {
  const json = JSON.stringify(value);
  return [json, hashOf(json)];
}

export const textOf = ({ text, actions }: Passage): string => (actions ? [text, ...actions].join("\n") : text);
const isProminent = ({ role }: Passage): boolean => role === "user" || role === "heading";

export class TextIndex<D extends Doc = Doc, Details = unknown, P extends Passage = Passage> {
  /** What this process has learnt of the index. It is forgotten when another one writes. */
  readonly memo = new Map<string, unknown>();
  private readonly loaded = new Map<string | undefined, D[]>();
  private seen = 0;
  private buffer = new PostingsBuffer();
  readonly db: Database;

  constructor(db: Database) {
    this.db = db;
    this.look();
  }

  /** Notices the writes of other processes. */
  look(): void {
    const version = this.db.get<{ data_version: number }>("PRAGMA data_version")?.data_version ?? 0;
    if (version === this.seen) return;
    this.seen = version;
    this.loaded.clear();
    this.memo.clear();
  }

  /** Runs `work` on one state of the index. */
  read<T>(work: () => T): T {
    this.db.exec("BEGIN");
    try {
      this.look();
      return work();
    } finally {
      this.db.exec("COMMIT");
    }
  }

  write<T>(work: () => T): T {
    // Room for the whole transaction, since pages that spill lock readers out. A search is quicker with a small cache.
    this.db.exec("PRAGMA cache_size = -16000");
    try {
      return this.db.transaction(() => {
        this.look();
        const result = work();
        writePostings(this.db, this.buffer.pack());
        return result;
      });
    } finally {
      this.buffer = this.buffer.emptied();
      this.loaded.clear();
    }
  }

  /** Rewrites the file, so that no free page keeps a trace of what was removed. */
  compact(): void {
    this.db.exec("VACUUM");
  }

  /** Whether the file is free of damage. It reads all of it, so it is for after a failure. */
  isSound(): boolean {
    const { db } = this;
    if (db.get<{ integrity_check: string }>("PRAGMA integrity_check(1)")?.integrity_check !== "ok") return false;
    if (db.get("SELECT 1 FROM digests WHERE NOT json_valid(sizes)")) return false;
    return Object.entries(CHECKED).every(([table, column]) => {
      const sql = `SELECT rowid AS id, CAST(${column} AS BLOB) AS json, checksum FROM ${table} WHERE rowid > ? ORDER BY 1 LIMIT ${ROWS_A_CHECK}`;
      for (let after: number | undefined = 0; after !== undefined; ) {
        const rows: { id: number; json: ArrayBuffer; checksum: number }[] = db.all(sql, after);
        if (rows.some(({ json, checksum }) => hashOf(Buffer.from(json ?? "").toString()) !== checksum)) return false;
        after = rows.at(-1)?.id;
      }
      return true;
    });
  }

  /** One JSON text costs far less than as many rows. */
  private list<T>(column: string, rest: string, ...params: (string | number)[]): T[] {
    const row = this.db.get<{ json: string | null }>(`SELECT group_concat(${column}) AS json FROM ${rest}`, ...params);
    return JSON.parse(`[${row?.json ?? ""}]`);
  }

  docs(scope?: string): D[] {
    const docs =
      this.loaded.get(scope) ??
      (scope === undefined ? this.list<D>("entry", "docs") : this.list<D>("entry", "docs WHERE scope = ?", scope));
    this.loaded.set(scope, docs);
    return docs;
  }

  find = (key: string): D | undefined => this.list<D>("entry", "docs WHERE key = ?", key)[0];
  findAll = (keys: string[]): D[] =>
    this.list("entry", "docs WHERE key IN (SELECT value FROM json_each(?))", JSON.stringify(keys));
  details = (doc: Sized): Details => this.list<Details>("details", "details WHERE doc = ?", doc.id)[0] as Details;

  /** Each text that a field of the details has. */
  distinct(field: keyof Details & string): string[] {
    const values = this.list<unknown>("DISTINCT details -> ?", "details", field);
    return values.filter((value) => typeof value === "string");
  }

  /** Its text, without headings. */
  passages(doc: Sized, { prominent = false } = {}): P[] {
    const sql = `(SELECT data FROM passages WHERE doc = ? AND prominent >= ? AND ${NO_HEADING} ORDER BY start)`;
    return this.list("data", sql, doc.id, Number(prominent));
  }

  /** The passages that hold `text` letter by letter, whatever the case of its ASCII letters. */
  holding(text: string): [doc: number, start: number][] {
    const holds = "instr(lower(data ->> 'text' || ' ' || coalesce(data ->> 'actions', '')), lower(?))";
    return this.list("json_array(doc, start)", `passages WHERE ${holds}`, text);
  }

  /** The position at which each passage starts. */
  starts = (doc: Sized): number[] =>
    this.list("start", "(SELECT start FROM passages WHERE doc = ? ORDER BY 1)", doc.id);

  passageAt = (doc: Sized, start: number): P | Heading =>
    this.list<P>("data", "passages WHERE doc = ? AND start = ?", doc.id, start)[0] as P;

  /** Stores a document, new if it has no id, with `passages` after those that it has. Only inside `write`. */
  save(given: Omit<D, "id"> & { id?: number }, details: Details, passages: (P | Heading)[] = []): D {
    const { db } = this;
    const id = given.id ?? db.run("INSERT INTO docs (key) VALUES (?)", given.key).lastInsertRowid;
    const doc = { ...given, id, passages: given.passages + passages.length } as D;
    for (const passage of passages) {
      const prominent = isProminent(passage);
      db.run(
        "INSERT INTO passages VALUES (?, ?, ?, ?, ?)",
        id,
        doc.length,
        Number(prominent),
        ...withChecksum(passage),
      );
      // The gap keeps the last word of one passage from pairing with the first of the next.
      doc.length = this.buffer.add(id, doc.length, textOf(passage), prominent) + 1;
    }
    db.run("UPDATE docs SET scope = ?, entry = ?, checksum = ? WHERE id = ?", doc.scope, ...withChecksum(doc), id);
    db.run("REPLACE INTO details VALUES (?, ?, ?)", id, ...withChecksum(details));
    return doc;
  }

  /** Changes some fields of those of `docs` that are still there, as they now stand. */
  amend(docs: D[], change: (current: D) => Partial<D>): void {
    if (docs.length === 0) return;
    this.write(() => {
      for (const doc of this.findAll(docs.map(({ key }) => key)))
        this.save({ ...doc, ...change(doc) }, this.details(doc));
    });
  }

  /** Removes documents with each of their terms. Only inside `write`, and not after saving one of them there. */
  remove(docs: D[]): void {
    const terms = new Set<string>();
    for (const doc of docs) {
      const passages = this.list<Passage>("data", "passages WHERE doc = ?", doc.id);
      for (const word of new Set(passages.flatMap((passage) => wordsOf(textOf(passage))))) {
        const { parts, whole } = analyse(word);
        for (const term of whole ? [whole, ...parts] : parts) terms.add(term);
      }
      this.db.run("DELETE FROM details WHERE doc = ?", doc.id);
      this.db.run("DELETE FROM passages WHERE doc = ?", doc.id);
      this.db.run("DELETE FROM docs WHERE id = ?", doc.id);
    }
    removePostings(this.db, terms, new Set(docs.map(({ id }) => id)));
  }
}
