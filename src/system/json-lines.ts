// Reads JSON Lines files of any size in bounded memory.

import fs from "node:fs";
import { errorCode } from "./errors.ts";
import { MIB, readError } from "./files.ts";

const [NEWLINE, SPACE, QUOTE, BACKSLASH] = [10, 32, 34, 92];
/** The first read is small, because many callers need only the first line. */
const FIRST_BUFFER = MIB / 64;
const USUAL_BUFFER = MIB / 4;
/** A line is skipped if it is longer than half of this, even after its strings are shortened. */
const MAX_BUFFER = 64 * MIB;
/** The number of bytes that are kept at each end of a long string. */
const KEPT_PER_END = MIB / 4;

/** Fills the start of `target` from a position in a file, and returns the number of bytes, which is 0 at the end. */
export type ReadBytes = (target: Buffer, position: number) => number;

export interface Line {
  /** The buffer is reused, so these bytes are valid only until the next line is read. */
  bytes: Buffer;
  /** The offset in the file after this line. */
  end: number;
  /** This is false for a last line without a line end, which another process may still be writing. */
  ended: boolean;
}

/** Finds the closing quote of the string that starts at `from`. Returns the length of `bytes` if there is none. */
function stringEnd(bytes: Buffer, from: number): number {
  for (let quote = bytes.indexOf(QUOTE, from); quote >= 0; quote = bytes.indexOf(QUOTE, quote + 1)) {
    let slashes = 0;
    while (bytes[quote - 1 - slashes] === BACKSLASH) slashes++;
    if (slashes % 2 === 0) return quote;
  }
  return bytes.length;
}

/** Finds a place to cut at or shortly before `at`. It is between words if possible, and never inside an escape. */
function cutBefore(bytes: Buffer, at: number): number {
  const from = at - 4096;
  const near = bytes.subarray(from, at);
  const space = near.lastIndexOf(SPACE);
  if (space >= 0) return from + space;
  let slash = near.lastIndexOf(BACKSLASH);
  if (slash < 0) return at;
  for (slash += from; bytes[slash - 1] === BACKSLASH; ) slash--;
  return slash;
}

/** Removes the middle of each long string in an incomplete JSON text, in place. Returns the new length. */
function shortenStrings(bytes: Buffer): number {
  let [length, copied] = [0, 0];
  for (let open = bytes.indexOf(QUOTE); open >= 0; ) {
    const close = stringEnd(bytes, open + 1);
    if (close - open > 3 * KEPT_PER_END) {
      const [from, to] = [cutBefore(bytes, open + KEPT_PER_END), cutBefore(bytes, close - KEPT_PER_END)];
      length += bytes.copy(bytes, length, copied, from);
      copied = to;
    }
    open = bytes.indexOf(QUOTE, close + 1);
  }
  return length + bytes.copy(bytes, length, copied);
}

function enlarge(buffer: Buffer, used: number, size: number): Buffer<ArrayBuffer> {
  const larger = Buffer.allocUnsafe(size);
  buffer.copy(larger, 0, 0, used);
  return larger;
}

/** Reads the lines between two offsets of an open file. A huge string, such as an image, keeps only its two ends. */
export function* readJsonLines(file: number | ReadBytes, from: number, to: number): Generator<Line> {
  const readBytes: ReadBytes =
    typeof file === "number" ? (target, position) => fs.readSync(file, target, { position }) : file;
  let buffer = Buffer.allocUnsafe(Math.min(FIRST_BUFFER, 2 * (to - from) + 2));
  let [position, buffered, skipping] = [from, 0, false];
  for (;;) {
    const read = position < to ? readBytes(buffer.subarray(buffered, buffered + to - position), position) : 0;
    if (read === 0) break;
    position += read;
    const filled = buffer.subarray(0, buffered + read);
    let start = 0;
    for (let stop = filled.indexOf(NEWLINE, buffered); stop >= 0; stop = filled.indexOf(NEWLINE, start)) {
      const bytes = filled.subarray(skipping ? stop : start, stop);
      [start, skipping] = [stop + 1, false];
      yield { bytes, end: position - filled.length + start, ended: true };
    }
    buffered = skipping ? 0 : start > 0 ? filled.copy(buffer, 0, start) : filled.length;
    if (buffer.length === FIRST_BUFFER) buffer = enlarge(buffer, buffered, USUAL_BUFFER);
    // A compressed file arrives in small pieces, and shortening after each would scan a long line many times.
    if (start === 0 && buffered < buffer.length) continue;
    if (start === 0) buffered = shortenStrings(filled);
    if (buffered <= buffer.length / 2) continue;
    if (buffer.length < MAX_BUFFER) buffer = enlarge(buffer, buffered, buffer.length * 2);
    else [buffered, skipping] = [0, true];
  }
  if (buffered > 0) yield { bytes: buffer.subarray(0, buffered), end: position, ended: false };
}

/** Throws `not-found` if the file is missing. It does not block on a pipe. */
export function openForReading(file: string): number {
  try {
    return fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  } catch (cause) {
    throw readError(file, cause, errorCode(cause) === "ENOENT" ? "not-found" : "unreadable");
  }
}

/** Yields each line of a file, and closes it afterwards. */
export function* readFileLines(file: string): Generator<Line> {
  const fd = openForReading(file);
  try {
    yield* readJsonLines(fd, 0, fs.fstatSync(fd).size);
  } catch (cause) {
    throw readError(file, cause);
  } finally {
    fs.closeSync(fd);
  }
}
