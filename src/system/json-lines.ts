// Reading JSON Lines of any size in bounded memory.
import fs from "node:fs";
import { MIB } from "./files.ts";

const [NEWLINE, SPACE, QUOTE, BACKSLASH] = [10, 32, 34, 92];
const FIRST_BUFFER = MIB / 4;
/** A line that is longer than half of this, even with its strings shortened, is passed over. */
const MAX_BUFFER = 64 * MIB;
/** How many bytes stay from each end of a long string. */
const STRING_END = MIB / 4;

export interface Line {
  /** Valid only until the next line is asked for. */
  bytes: Buffer;
  /** The offset in the file after this line. */
  end: number;
  /** False for a last line with no line end, which may still be being written. */
  ended: boolean;
}

/** Where the string whose text begins at `from` closes, or the length of `bytes` if it is still open. */
function stringEnd(bytes: Buffer, from: number): number {
  for (let quote = bytes.indexOf(QUOTE, from); quote >= 0; quote = bytes.indexOf(QUOTE, quote + 1)) {
    let slashes = 0;
    while (bytes[quote - 1 - slashes] === BACKSLASH) slashes++;
    if (slashes % 2 === 0) return quote;
  }
  return bytes.length;
}

/** A place at or shortly before `at` that is between words if it can be, and never inside an escape. */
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

/** Takes the middle out of each long string in the start of a JSON text, in place. Returns the new length. */
function shortenStrings(bytes: Buffer): number {
  let [length, copied] = [0, 0];
  for (let open = bytes.indexOf(QUOTE); open >= 0; ) {
    const close = stringEnd(bytes, open + 1);
    if (close - open > 3 * STRING_END) {
      const [from, to] = [cutBefore(bytes, open + STRING_END), cutBefore(bytes, close - STRING_END)];
      length += bytes.copy(bytes, length, copied, from);
      copied = to;
    }
    open = bytes.indexOf(QUOTE, close + 1);
  }
  return length + bytes.copy(bytes, length, copied);
}

/** The lines between two offsets of an open file. A huge string, such as an image, keeps only its two ends. */
export function* readJsonLines(fd: number, from: number, to: number): Generator<Line> {
  let buffer = Buffer.allocUnsafe(Math.min(FIRST_BUFFER, 2 * (to - from) + 2));
  let [position, held, dropping] = [from, 0, false];
  for (;;) {
    const read = fs.readSync(fd, buffer, held, Math.min(buffer.length - held, to - position), position);
    if (read === 0) break;
    position += read;
    const filled = buffer.subarray(0, held + read);
    let start = 0;
    for (let stop = filled.indexOf(NEWLINE, held); stop >= 0; stop = filled.indexOf(NEWLINE, start)) {
      const bytes = filled.subarray(dropping ? stop : start, stop);
      [start, dropping] = [stop + 1, false];
      yield { bytes, end: position - filled.length + start, ended: true };
    }
    held = dropping ? 0 : start > 0 ? filled.copy(buffer, 0, start) : shortenStrings(filled);
    if (held <= buffer.length / 2) continue;
    if (buffer.length < MAX_BUFFER) buffer = Buffer.concat([buffer.subarray(0, held)], buffer.length * 2);
    else [held, dropping] = [0, true];
  }
  if (held > 0) yield { bytes: buffer.subarray(0, held), end: position, ended: false };
}
