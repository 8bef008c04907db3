// A three-way merge of lines. Unlike git, it does not treat edits to neighbouring lines as a conflict.
import { diffLines } from "../../changes/diff.ts";
import { byteOrderMark, detectLineEnd, splitLines } from "../../markdown/lines.ts";

export interface Sides<T = string> {
  base: T;
  ours: T;
  theirs: T;
}

export function mapSides<T, U>({ base, ours, theirs }: Sides<T>, map: (side: T) => U): Sides<U> {
  return { base: map(base), ours: map(ours), theirs: map(theirs) };
}

/** Replaces the base's lines from `start` up to `end`. */
interface Edit {
  side: "ours" | "theirs";
  start: number;
  end: number;
  text: string;
}

async function findEdits(sides: Sides, side: Edit["side"]): Promise<Edit[]> {
  let growth = 0;
  return (await diffLines(sides.base, sides[side])).flatMap(({ line, removed, added }) => {
    const start = line - 1 - growth;
    growth += added.length - removed.length;
    return removed.length === added.length
      ? added.map((text, i) => ({ side, start: start + i, end: start + i + 1, text }))
      : { side, start, end: start + removed.length, text: added.join("") };
  });
}

/** A range of the base's lines, with the edits that overlap in it or insert at the same place. */
interface Region {
  start: number;
  end: number;
  edits: Edit[];
}

function groupEdits(edits: Edit[]): Region[] {
  const regions: Region[] = [];
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = regions.at(-1);
    if (last && (edit.start < last.end || edit.end === last.start)) {
      last.end = Math.max(last.end, edit.end);
      last.edits.push(edit);
    } else regions.push({ start: edit.start, end: edit.end, edits: [edit] });
  }
  return regions;
}

/** Calls `resolve` for each region that the two sides changed differently. Returns undefined if `resolve` does. */
export async function mergeLines(sides: Sides, resolve: (region: Sides) => Promise<string | undefined>) {
  const lines = splitLines(sides.base);
  const applyEdits = (start: number, end: number, edits: Omit<Edit, "side">[]): string =>
    edits.map((edit, i) => lines.slice(edits[i - 1]?.end ?? start, edit.start).join("") + edit.text).join("") +
    lines.slice(edits.at(-1)?.end ?? start, end).join("");
  const resolved = [];
  const allEdits = [...(await findEdits(sides, "ours")), ...(await findEdits(sides, "theirs"))];
  for (const { start, end, edits } of groupEdits(allEdits)) {
    const editsBy = (side: Edit["side"]): Edit[] => edits.filter((edit) => edit.side === side);
    const base = applyEdits(start, end, []);
    const [ours, theirs] = [applyEdits(start, end, editsBy("ours")), applyEdits(start, end, editsBy("theirs"))];
    const text =
      ours === base ? theirs : theirs === base || theirs === ours ? ours : await resolve({ base, ours, theirs });
    if (text === undefined) return undefined;
    resolved.push({ start, end, text });
  }
  return applyEdits(0, lines.length, resolved);
}

/** Combines the lines of both texts. Lines that they share appear once. */
export async function unionLines(theirs: string, ours: string): Promise<string> {
  const lines = splitLines(ours);
  for (const { line, removed } of await diffLines(theirs, ours))
    lines[line - 1] = removed.join("") + (lines[line - 1] ?? "");
  return lines.join("");
}

/** Converts line ends to LF, ends the last line, and removes a byte-order mark. */
export const toLf = (text: string): string => text.replace(/^\uFEFF|\r(?=\n)/g, "").replace(/[^\n]$/, "$&\n");

/** Gives an LF text the line ends and the byte-order mark of `source`. */
export const matchLineEnds = (source: string, text: string): string =>
  byteOrderMark(source) + (detectLineEnd(source) === "\n" ? text : text.replaceAll("\n", "\r\n"));
