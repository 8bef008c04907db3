// Finds clearly random values anywhere near a keyword, whether in a table, a list, a call or a sentence.
import { ID_KEYWORD } from "./assigned-values.ts";
import type { Keyword } from "./keywords.ts";
import { randomness } from "./randomness.ts";
import { matchAt, type Span } from "./span.ts";
import { isHex, isOpaque, isPublicId, MAX_CHECKED_LENGTH, randomnessWithoutHashes } from "./value-shapes.ts";

const MAX_DISTANCE_BEFORE = 60;
const MAX_DISTANCE_AFTER = 200;
const MAX_HEX_DISTANCE = 40;
const MIN_LENGTH = 10;
const MIN_RANDOMNESS = 10;
const UNQUOTED_RUN = /[!#-&(-[\]-_a-~]+/g;
const RUN_CHARACTER = /[!#-&(-[\]-_a-~]/;
const PIECE = /[^=:,;&?()<>[\]{}|*]+={0,2}(?![^=:,;&?()<>[\]{}|*])|[^=:,;&?()<>[\]{}|*]+/g;

const isPlainPiece = (piece: string): boolean =>
  /^\d{1,5}$|^\/?[a-z]{1,4}$|^\.$/.test(piece) ||
  (/^[\w./-]{3,}$/.test(piece) && randomness(piece.slice(0, MAX_CHECKED_LENGTH)) < -2);

/** Returns the offsets of the value without the names and punctuation around it, as in `login(admin,VALUE);`. */
function findRandomPart(run: string): [number, number] | undefined {
  const pieces = [...run.matchAll(PIECE)];
  const [first, last] = [
    pieces.find(([piece]) => !isPlainPiece(piece)),
    pieces.findLast(([piece]) => !isPlainPiece(piece)),
  ];
  if (!first || !last) return undefined;
  const [start, end] = [first.index, last.index + last[0].replace(/\.$/, "").length];
  // In a value with many symbols, a piece may look like a word by chance.
  const hasSymbols = pieces.length > 1 && /[!#$%^~(;&*?]/.test(run.slice(start, end));
  return hasSymbols ? [/^[a-z_]{3,}[=:,(]/.test(run) ? start : 0, run.replace(/[.,]$/, "").length] : [start, end];
}

function isSecret(text: string, words: Keyword[], start: number, end: number): boolean {
  const value = text.slice(start, Math.min(end, start + MAX_CHECKED_LENGTH));
  if (value.length < MIN_LENGTH || ID_KEYWORD.test(text.slice(Math.max(0, start - 16), start))) return false;
  // Short ids in capitals are common, as for a chat channel, a ticket or an order.
  if (/^[A-Z\d]{1,11}$/.test(value)) return false;
  if (!isHex(value)) return randomnessWithoutHashes(value) > MIN_RANDOMNESS && isOpaque(value) && !isPublicId(value);
  // Hexadecimal text is usually a hash. With 40 digits it counts as a commit hash, unless it is a string in code.
  const isString = /^(["'])\1$/.test(text.charAt(start - 1) + text.charAt(end));
  if (value.length < 24 || (value.length === 40 && !isString)) return false;
  if (words.every((word) => word.isAmbiguous || Math.max(start - word.end, word.start - end) > MAX_HEX_DISTANCE))
    return false;
  return !ID_KEYWORD.test(text.slice(Math.max(0, start - 2 * MAX_HEX_DISTANCE), start));
}

export function findNearbyValues(text: string, words: Keyword[]): Span[] {
  const spans: Span[] = [];
  // No run of characters is read twice, however many keywords are near it.
  let read = 0;
  for (const [i, word] of words.entries()) {
    let from = Math.max(read, word.start - MAX_DISTANCE_BEFORE);
    while (from > read && RUN_CHARACTER.test(text.charAt(from - 1))) from--;
    let limit = word.end + MAX_DISTANCE_AFTER;
    for (read = from; read < limit; ) {
      const run = matchAt(UNQUOTED_RUN, text, read);
      read = run?.index ?? Infinity;
      if (!run || read >= limit) break;
      read += run[0].length;
      const part = run[0].length >= MIN_LENGTH && !run[0].includes("://") && findRandomPart(run[0]);
      if (!part) continue;
      const range: Span["range"] = [run.index + part[0], run.index + part[1]];
      if (!isSecret(text, words.slice(i, i + 4), ...range)) continue;
      spans.push({ kind: word.kind, range });
      // In a list or a table, one secret suggests that another follows.
      limit = range[1] + MAX_DISTANCE_AFTER;
    }
  }
  return spans;
}
