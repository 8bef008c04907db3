// Reads a transcript that its host appends to, with one JSON record on each line.
import fs from "node:fs";
import path from "node:path";
import { type JsonObject, MIB } from "../../system/files.ts";
import { type Line, openForReading, readJsonLines } from "../../system/json-lines.ts";
import { COMPRESSED_EXTENSION, withoutCompression } from "../host.ts";
import type { SessionHead, Transcript, TranscriptReader, TurnBatch } from "../transcript.ts";
import { cleanHead, cleanTurns, type RawTurn } from "./turns.ts";
import { asTime, hashText, parseRecord } from "./values.ts";

/** A parser's state between records. It is stored in the cursor, so it must be small and contain no message text. */
export interface LogState {
  head: SessionHead;
  /** A person has taken part in the session. */
  attended?: true;
}

/** The position of a record, for a parser that must look at the records around it. */
export interface RecordPosition {
  offset: number;
  recordsFrom(offset: number): Iterable<JsonObject>;
}

export interface LogFormat<State extends LogState> {
  start(transcript: Transcript): State;
  /** Whether the line can be skipped without parsing it. `lineStart` is its first bytes, as text. */
  skips(lineStart: string, line: Buffer, state: State): boolean;
  /** A returned turn may leave `uuid` and `at` empty, and the reader fills them in. */
  parse(record: JsonObject, state: State, transcript: Transcript, position: RecordPosition): RawTurn[];
}

interface Cursor<State> {
  offset: number;
  /** A checksum of the bytes before `offset`. */
  mark: number;
  size: number;
  modifiedMs: number;
  /** The time of the last turn. */
  at: string;
  state: State;
}

const BATCH_BYTES = 4 * MIB;
const BATCH_TURNS = 1000;
/** Masking and indexing cost far more than reading, and a caller with a deadline can stop only between batches. */
const BATCH_CHARS = 100_000;
const LINE_START_BYTES = 800;
const HEAD_LINES = 2000;

/** Returns a function that reads the lines from an offset. In a compressed file, offsets count unpacked bytes. */
async function createLineReader(fd: number, file: string, size: number): Promise<(from: number) => Iterable<Line>> {
  if (!file.endsWith(COMPRESSED_EXTENSION)) return (from) => readJsonLines(fd, from, size);
  const unpacked = (await import("../../system/zstd.ts")).createZstdReader(fd, file);
  return (from) => readJsonLines(unpacked, from, Infinity);
}

/** The result changes if the file was replaced, or if the part before `offset` begins or ends differently. */
function checksumUpTo(fd: number, stats: fs.Stats, offset: number): number {
  const sample = Buffer.alloc(Math.min(offset, 512));
  return [0, offset - sample.length].reduce(
    (hash, from) => hashText(sample.toString("latin1", 0, fs.readSync(fd, sample, 0, sample.length, from)), hash),
    hashText(String(stats.ino)),
  );
}

function parseCursorIfValid<State>(saved: string, fd: number, stats: fs.Stats): Cursor<State> | undefined {
  const cursor = parseRecord(saved) as Cursor<State> | undefined;
  if (!cursor?.state || stats.size < Math.min(cursor.offset, cursor.size)) return undefined;
  if (stats.size === cursor.size && stats.mtimeMs !== cursor.modifiedMs) return undefined;
  return cursor.mark === checksumUpTo(fd, stats, cursor.offset) ? cursor : undefined;
}

/** Fills in a missing id and time from the transcript's file name and modification time. */
export const fillHeadDefaults = (head: SessionHead, transcript: Transcript): SessionHead => ({
  ...head,
  sessionId: head.sessionId || path.parse(withoutCompression(transcript.path)).name,
  at: head.at || asTime(transcript.modifiedMs),
});

export function createLogReader<State extends LogState>(format: LogFormat<State>): TranscriptReader {
  async function head(transcript: Transcript): Promise<SessionHead> {
    const state = format.start(transcript);
    let lines = 0;
    const fd = openForReading(transcript.path);
    try {
      for (const { bytes } of (await createLineReader(fd, transcript.path, fs.fstatSync(fd).size))(0)) {
        const record = parseRecord(bytes.toString());
        // The turns are discarded here, so the parser gets no access to other records.
        if (record) format.parse(record, state, transcript, { offset: 0, recordsFrom: () => [] });
        if ((state.head.cwd && state.head.sessionId) || ++lines === HEAD_LINES) break;
      }
    } finally {
      fs.closeSync(fd);
    }
    return cleanHead(fillHeadDefaults(state.head, transcript));
  }

  async function* read(transcript: Transcript, saved?: string): AsyncGenerator<TurnBatch> {
    const fd = openForReading(transcript.path);
    try {
      const stats = fs.fstatSync(fd);
      const resumed = saved === undefined ? undefined : parseCursorIfValid<State>(saved, fd, stats);
      let { offset, at, state } = resumed ?? { offset: 0, at: "", state: format.start(transcript) };
      let restart = saved !== undefined && !resumed;
      let [batchStart, chars] = [offset, 0];
      const rawTurns: RawTurn[] = [];
      const linesFrom = await createLineReader(fd, transcript.path, stats.size);
      function* recordsFrom(from: number): Generator<JsonObject> {
        for (const { bytes } of linesFrom(from)) yield parseRecord(bytes.toString()) ?? {};
      }
      // Every host's file name ends with the session's id.
      const name = path.parse(withoutCompression(transcript.path)).name.slice(-36);

      async function finishBatch(): Promise<TurnBatch> {
        state.head = await cleanHead(state.head);
        const mark = checksumUpTo(fd, stats, offset);
        const cursor: Cursor<State> = { offset, mark, size: stats.size, modifiedMs: stats.mtimeMs, at, state };
        const content = await cleanTurns(rawTurns.splice(0), state.head);
        const head = fillHeadDefaults(state.head, transcript);
        return { head, ...content, ...(restart && { restart }), cursor: JSON.stringify(cursor) };
      }

      for (const { bytes, end, ended } of linesFrom(offset)) {
        const skipped =
          ended && state.head.cwd && format.skips(bytes.toString("latin1", 0, LINE_START_BYTES), bytes, state);
        const record = skipped ? undefined : parseRecord(bytes.toString());
        if (!ended && !record) break;
        const found = record ? format.parse(record, state, transcript, { offset, recordsFrom }) : [];
        for (const [index, turn] of found.entries()) {
          at = turn.at || at || fillHeadDefaults(state.head, transcript).at;
          turn.at = at;
          turn.uuid ||= `${name}:${offset}:${index}`;
          if (state.head.subagent) turn.subagent = true;
          rawTurns.push(turn);
          chars += turn.text.length;
        }
        offset = end;
        if (offset - batchStart < BATCH_BYTES && rawTurns.length < BATCH_TURNS && chars < BATCH_CHARS) continue;
        yield await finishBatch();
        [restart, batchStart, chars] = [false, offset, 0];
      }
      yield await finishBatch();
    } finally {
      fs.closeSync(fd);
    }
  }

  return { head, read };
}
