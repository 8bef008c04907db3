// Stores the text of each document. Consecutive passages share a block, because one passage is too short to compress.
import { crc32, deflateSync, inflateSync } from "node:zlib";
import { addTo } from "../system/collections.ts";
import type { Database } from "../system/sqlite.ts";

/** `marks` lists `2 * start + prominent` for each passage of the block, and `data` has a line of JSON for each. */
export const PASSAGES_SCHEMA = `
  CREATE TABLE passages (doc INTEGER, start INTEGER, marks TEXT, checksum INTEGER, data BLOB, UNIQUE (doc, start));`;

const BLOCK_CHARS = 16_000;
/** Compressing a shorter block, such as most notes, costs much time for the space that it saves. */
const MIN_COMPRESSED_CHARS = 3000;
const DOCS_PER_READ = 200;
const TERMS_AROUND = 20_000;

export interface Passage {
  text: string;
  /** A user's turn and a heading are prominent, which means that their words count more. */
  role?: "user" | "assistant" | "heading";
  actions?: string[];
  uuid?: string;
  subagent?: unknown;
}

/** A note's name and description, or a session's title. It is searched, but is not part of the text. */
export interface Heading {
  role: "heading";
  text: string;
}

/** A passage that has not been parsed. `start` is the position of its first term in the document. */
export interface StoredPassage {
  start: number;
  prominent: boolean;
  json: string;
}

export interface ReadOptions {
  prominent?: boolean;
  limit?: number;
  maxChars?: number;
}

interface Block {
  doc: number;
  marks: string;
  checksum: number;
  data: Uint8Array;
}

export const getSearchableText = ({ text, actions }: Passage): string =>
  actions ? [text, ...actions].join("\n") : text;
export const isProminent = ({ role }: Passage): boolean => role === "user" || role === "heading";

/** This relies on `role` being the first key of a stored heading. */
const isHeading = ({ json }: StoredPassage): boolean => json.startsWith('{"role":"heading"');
const parseMarks = (marks: string): number[] => JSON.parse(`[${marks}]`);
const blockText = ({ data }: Block): string =>
  (data[0] === "{".charCodeAt(0) ? Buffer.from(data) : inflateSync(data)).toString();

function splitBlock(block: Block, text = blockText(block)): StoredPassage[] {
  const lines = text.split("\n");
  return parseMarks(block.marks).map((mark, i) => ({
    start: mark >> 1,
    prominent: mark % 2 === 1,
    json: lines[i] as string,
  }));
}

const countChars = (passages: StoredPassage[]): number => passages.reduce((sum, { json }) => sum + json.length, 0);

function cutText<P extends Passage>(passage: P, chars: number): P {
  const kept = [...passage.text.slice(0, 2 * chars)].slice(0, chars).join("");
  return kept.length < passage.text.length ? { ...passage, text: `${kept}…` } : passage;
}

export class PassageStore<P extends Passage> {
  private readonly db: Database;
  /** The passages that are wanted one after another are often in the same block. */
  private lastRead: { key: string; passages: StoredPassage[] } | undefined;

  constructor(db: Database) {
    this.db = db;
  }

  /** The block that has the passage at `position`, or the last block before it. */
  private readBlock(doc: number, position: number): StoredPassage[] {
    const sql = "SELECT * FROM passages WHERE doc = ? AND start <= ? ORDER BY start DESC LIMIT 1";
    const block = this.db.get<Block>(sql, doc, position);
    if (!block) return [];
    const key = `${doc} ${block.checksum} ${block.marks}`;
    if (this.lastRead?.key !== key) this.lastRead = { key, passages: splitBlock(block) };
    return this.lastRead.passages;
  }

  private writeBlock(doc: number, passages: StoredPassage[]): void {
    const marks = passages.map(({ start, prominent }) => 2 * start + Number(prominent)).join();
    const text = passages.map(({ json }) => json).join("\n");
    const data = text.length < MIN_COMPRESSED_CHARS ? Buffer.from(text) : deflateSync(text, { level: 1 });
    const [start, checksum] = [passages[0]?.start ?? 0, crc32(data, crc32(marks))];
    this.db.run("REPLACE INTO passages VALUES (?, ?, ?, ?, ?)", doc, start, marks, checksum, data);
  }

  /** Yields the document's passages, and reads each block only when it is reached. */
  private *read(doc: number, order: "ASC" | "DESC" = "ASC"): Generator<StoredPassage> {
    const sql = `SELECT start FROM passages WHERE doc = ? ORDER BY start ${order}`;
    for (const { start } of this.db.all<{ start: number }>(sql, doc)) {
      const passages = this.readBlock(doc, start);
      yield* order === "ASC" ? passages : passages.toReversed();
    }
  }

  /** A session grows by a turn at a time, so its last block is filled before a new one begins. */
  append(doc: number, added: StoredPassage[]): void {
    const [first] = added;
    if (!first) return;
    const last = first.start > 0 ? this.readBlock(doc, first.start) : [];
    let block = countChars(last) < BLOCK_CHARS ? [...last] : [];
    let chars = countChars(block);
    for (const passage of added) {
      block.push(passage);
      chars += passage.json.length;
      if (chars < BLOCK_CHARS && passage !== added.at(-1)) continue;
      this.writeBlock(doc, block);
      [block, chars] = [[], 0];
    }
  }

  starts(doc: number): number[] {
    const sql = "SELECT group_concat(marks) AS marks FROM (SELECT marks FROM passages WHERE doc = ? ORDER BY start)";
    return parseMarks(this.db.get<{ marks: string | null }>(sql, doc)?.marks ?? "").map((mark) => mark >> 1);
  }

  at(doc: number, start: number): P | Heading | undefined {
    const found = this.readBlock(doc, start).find((passage) => passage.start === start);
    return found && JSON.parse(found.json);
  }

  withHeadings = (doc: number): (P | Heading)[] => Array.from(this.read(doc), ({ json }) => JSON.parse(json));

  /**
   * The passages of a document that has `length` terms, in order and without its headings. If they have more than
   * `maxChars`, those that are not near either end are cut short, so that the whole has about that size.
   */
  list(doc: number, length: number, { prominent = false, limit = -1, maxChars = 0 }: ReadOptions = {}): P[] {
    const found: StoredPassage[] = [];
    for (const passage of this.read(doc)) {
      if (found.length === limit) break;
      if (!isHeading(passage) && (passage.prominent || !prominent)) found.push(passage);
    }
    const share = maxChars && countChars(found) > maxChars ? Math.ceil(maxChars / found.length) : 0;
    return found.map(({ start, json }) => {
      const isCut = share > 0 && start >= TERMS_AROUND && start <= length - TERMS_AROUND;
      return isCut ? cutText<P>(JSON.parse(json), share) : JSON.parse(json);
    });
  }

  /** The passage with this id and those near it. Their number is limited by their terms, not by the document's size. */
  around(doc: number, uuid: string): P[] {
    let found: StoredPassage[] = [];
    let end: number | undefined;
    for (const passage of this.read(doc)) {
      if (isHeading(passage)) continue;
      found = end === undefined ? found.slice(-4) : found;
      found.push(passage);
      if (end !== undefined && passage.start >= end) break;
      if (end === undefined && passage.json.includes(uuid) && JSON.parse(passage.json).uuid === uuid)
        end = passage.start + TERMS_AROUND;
    }
    return end === undefined ? [] : found.map(({ json }) => JSON.parse(json));
  }

  /** The last passage with text that is neither prominent nor a subagent's. */
  lastReply(doc: number): P | undefined {
    for (const { prominent, json } of this.read(doc, "DESC")) {
      const passage: P | undefined = prominent ? undefined : JSON.parse(json);
      if (passage?.text && !passage.subagent) return passage;
    }
    return undefined;
  }

  /** Maps each of `docs` that contains `text`, in any case, to the starts of its passages that do. */
  findLiteral(docs: number[], text: string): Map<number, number[]> {
    const wanted = text.toLowerCase();
    const asJson = JSON.stringify(wanted).slice(1, -1);
    const sql = "SELECT * FROM passages WHERE doc IN (SELECT value FROM json_each(?)) ORDER BY doc, start";
    const found = new Map<number, number[]>();
    for (let i = 0; i < docs.length; i += DOCS_PER_READ) {
      for (const block of this.db.all<Block>(sql, JSON.stringify(docs.slice(i, i + DOCS_PER_READ)))) {
        const lines = blockText(block).toLowerCase();
        for (const { start, json } of lines.includes(asJson) ? splitBlock(block, lines) : []) {
          if (json.includes(asJson) && getSearchableText(JSON.parse(json)).includes(wanted))
            addTo(found, block.doc, start);
        }
      }
    }
    return found;
  }
}
