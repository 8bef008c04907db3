// Values that are plainly random and stand anywhere near a word for a secret: in a table, a list, a call or a sentence.
import { NAMES_AN_ID } from "./assigned.ts";
import { randomness } from "./randomness.ts";
import { matchAt, type Span } from "./span.ts";
import { isHex, isIdentifier, isOpaque, JUDGED_LENGTH, randomnessBesideHashes } from "./values.ts";
import type { SecretWord } from "./words.ts";

const REACH_BEFORE = 60;
const REACH_AFTER = 200;
const REACH_OF_HEX = 40;
const MIN_LENGTH = 10;
const MIN_RANDOMNESS = 10;
const RUN = /[!#-&(-[\]-_a-~]+/g;
const IN_RUN = /[!#-&(-[\]-_a-~]/;
const PIECE = /[^=:,;&?()<>[\]{}|*]+={0,2}(?![^=:,;&?()<>[\]{}|*])|[^=:,;&?()<>[\]{}|*]+/g;

const isPlainPiece = (piece: string): boolean =>
  /^\d{1,5}$|^\/?[a-z]{1,4}$|^\.$/.test(piece) ||
  (/^[\w./-]{3,}$/.test(piece) && randomness(piece.slice(0, JUDGED_LENGTH)) < -2);

/** The offsets of a run without the names and the punctuation around it, as in `login(admin,VALUE);`. */
function randomPart(run: string): [number, number] | undefined {
  const pieces = [...run.matchAll(PIECE)];
  const [first, last] = [
    pieces.find(([piece]) => !isPlainPiece(piece)),
    pieces.findLast(([piece]) => !isPlainPiece(piece)),
  ];
  if (!first || !last) return undefined;
  const [start, end] = [first.index, last.index + last[0].replace(/\.$/, "").length];
  // In a value with many signs, a piece may look like a word by chance.
  const hasSigns = pieces.length > 1 && /[!#$%^~(;&*?]/.test(run.slice(start, end));
  return hasSigns ? [/^[a-z_]{3,}[=:,(]/.test(run) ? start : 0, run.replace(/[.,]$/, "").length] : [start, end];
}

function isSecret(text: string, words: SecretWord[], start: number, end: number): boolean {
  const value = text.slice(start, Math.min(end, start + JUDGED_LENGTH));
  if (value.length < MIN_LENGTH || NAMES_AN_ID.test(text.slice(Math.max(0, start - 16), start))) return false;
  // Short ids in capitals are common, as for a chat channel, a ticket or an order.
  if (/^[A-Z\d]{1,11}$/.test(value)) return false;
  if (!isHex(value)) return randomnessBesideHashes(value) > MIN_RANDOMNESS && isOpaque(value) && !isIdentifier(value);
  // Hexadecimal text is mostly a hash. One of a commit's length counts as that, unless it is a string in code.
  const isString = /^(["'])\1$/.test(text.charAt(start - 1) + text.charAt(end));
  if (value.length < 24 || (value.length === 40 && !isString)) return false;
  if (words.every((word) => word.isVague || Math.max(start - word.end, word.start - end) > REACH_OF_HEX)) return false;
  return !NAMES_AN_ID.test(text.slice(Math.max(0, start - 2 * REACH_OF_HEX), start));
}

export function findNearby(text: string, words: SecretWord[]): Span[] {
  const spans: Span[] = [];
  // No run is read twice, however many words are near it.
  let read = 0;
  for (const [i, word] of words.entries()) {
    let from = Math.max(read, word.start - REACH_BEFORE);
    while (from > read && IN_RUN.test(text.charAt(from - 1))) from--;
    let reach = word.end + REACH_AFTER;
    for (read = from; read < reach; ) {
      const run = matchAt(RUN, text, read);
      read = run?.index ?? Infinity;
      if (!run || read >= reach) break;
      read += run[0].length;
      const part = run[0].length >= MIN_LENGTH && !run[0].includes("://") && randomPart(run[0]);
      if (!part) continue;
      const range: Span["range"] = [run.index + part[0], run.index + part[1]];
      if (!isSecret(text, words.slice(i, i + 4), ...range)) continue;
      spans.push({ kind: word.kind, range });
      // One secret in a list or a table announces the next.
      reach = range[1] + REACH_AFTER;
    }
  }
  return spans;
}
