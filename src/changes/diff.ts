import { detectLineEnd, splitLines } from "../markdown/lines.ts";
import { isInside } from "../system/paths.ts";
import { fingerprint } from "./fingerprint.ts";
import { maskTogether } from "./mask.ts";
import type { FileChange, FileDiff, Hunk } from "./store.ts";

/** Above this many differing lines, a minimal diff takes too long, so the whole range counts as replaced. */
const MAX_EDITS = 2000;

export async function diffLines(before: string | null, after: string | null): Promise<Hunk[]> {
  const [old, current] = [splitLines(before), splitLines(after)];
  const shorter = Math.min(old.length, current.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === current[start]) start++;
  while (start + end < shorter && old.at(-1 - end) === current.at(-1 - end)) end++;
  const [removed, added] = [old.slice(start, old.length - end), current.slice(start, current.length - end)];
  const hunkAt = (at: number): Hunk => ({ line: at + 1, above: current[at - 1], removed: [], added: [] });
  if (removed.length + added.length === 0) return [];

  const isReplacement = removed.length > 0 && added.length > 0;
  const parts =
    isReplacement && (await import("diff/lib/diff/array.js")).diffArrays(removed, added, { maxEditLength: MAX_EDITS });
  if (!parts) return [{ ...hunkAt(start), removed, added }];
  const hunks: Hunk[] = [];
  let hunk: Hunk | undefined;
  for (const part of parts) {
    if (part.added || part.removed) {
      hunk ??= hunkAt(start);
      if (hunks.at(-1) !== hunk) hunks.push(hunk);
      hunk[part.added ? "added" : "removed"] = part.value;
    } else hunk = undefined;
    if (!part.removed) start += part.value.length;
  }
  return hunks;
}

function addHeadings(hunks: Hunk[], lines: string[]): void {
  let [heading, at] = ["", 0];
  for (const hunk of hunks.filter(({ removed }) => removed.length > 0)) {
    heading = lines.slice(at, hunk.line - 1).findLast((line) => /^\uFEFF?#{1,6}\s/.test(line)) ?? heading;
    at = hunk.line - 1;
    hunk.heading = heading;
  }
}

/** Whole texts are masked before they are compared, since a secret may be recognised only by the lines around it. */
export async function createMaskedDiff(folder: string, { path, before, after }: FileChange): Promise<FileDiff> {
  const kind = before === null ? "created" : after === null ? "deleted" : "changed";
  const [old = "", current = ""] = await maskTogether([before ?? "", after ?? ""]);
  const hunks = await diffLines(old, current);
  if (kind === "changed" && isInside(folder, path)) addHeadings(hunks, splitLines(current));
  return { folder, path, kind, hunks, result: fingerprint(after ?? "") };
}

export const isUnchangedSince = ({ kind, result }: FileDiff, text: string | null): boolean =>
  (text === null) === (kind === "deleted") && fingerprint(text ?? "") === result;

function findUniqueMatch(block: string[], lines: string[]): number | undefined {
  const matches = lines.flatMap((_, at) => (block.every((line, i) => lines[at + i] === line) ? [at] : []));
  return matches.length === 1 ? matches[0] : undefined;
}

/** Finds a hunk in an edited text. Added lines are compared with the unmasked text, as a secret may have changed. */
function locateHunk({ above, added }: Hunk, lines: string[], masked: string[]): number | undefined {
  if (above === undefined && added.length === 0) return 0;
  const withAbove = lines.map((line, at) => (masked[at] === above ? (above ?? line) : line));
  const anchor = above === undefined ? undefined : findUniqueMatch([above, ...added], withAbove);
  if (anchor !== undefined) return anchor + 1;
  return added.some((line) => line.trim()) ? findUniqueMatch(added, lines) : undefined;
}

/** Reverts the diff in `text` and keeps later edits. Returns undefined if a later edit conflicts with it. */
export function revertDiff(diff: FileDiff, text: string | null, maskedText = text): string | null | undefined {
  const isUnchanged = isUnchangedSince(diff, text);
  if (diff.kind === "created") return isUnchanged || text === null ? null : undefined;
  if (!isUnchanged && (diff.kind === "deleted" || text === null)) return undefined;
  const [lines, masked] = [splitLines(text), splitLines(maskedText)];
  const kept: string[] = [];
  let copied = 0;
  for (const hunk of diff.hunks) {
    const at = isUnchanged ? hunk.line - 1 : locateHunk(hunk, lines, masked);
    if (at === undefined || at < copied) return undefined;
    kept.push(...[lines.slice(copied, at), hunk.removed].map((part) => part.join("")));
    copied = at + hunk.added.length;
    // A last line that had no line end needs one, now that lines follow it.
    if (copied < lines.length && /[^\r\n]$/.test(hunk.removed.at(-1) ?? "")) kept.push(detectLineEnd(lines[at] ?? ""));
  }
  return kept.join("") + lines.slice(copied).join("");
}
