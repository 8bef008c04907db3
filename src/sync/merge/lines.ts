// A three-way merge in which edits to neighbouring lines both stand, where git would call them a conflict.
import { hunksBetween } from "../../changes/diff.ts";
import { lineEndOf, splitLines } from "../../markdown/lines.ts";

export interface Sides<T = string> {
  base: T;
  ours: T;
  theirs: T;
}

/** Replaces the base's lines from `start` up to `end`. */
interface Edit {
  side: "ours" | "theirs";
  start: number;
  end: number;
  text: string;
}

async function editsOf(sides: Sides, side: Edit["side"]): Promise<Edit[]> {
  let growth = 0;
  return (await hunksBetween(sides.base, sides[side])).flatMap(({ line, removed, added }) => {
    const start = line - 1 - growth;
    growth += added.length - removed.length;
    return removed.length === added.length
      ? added.map((text, i) => ({ side, start: start + i, end: start + i + 1, text }))
      : { side, start, end: start + removed.length, text: added.join("") };
  });
}

/** Lines of the base, with the edits that overlap there or insert at the same place. */
interface Stretch {
  start: number;
  end: number;
  edits: Edit[];
}

function stretchesOf(edits: Edit[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = stretches.at(-1);
    if (last && (edit.start < last.end || edit.end === last.start)) {
      last.end = Math.max(last.end, edit.end);
      last.edits.push(edit);
    } else stretches.push({ start: edit.start, end: edit.end, edits: [edit] });
  }
  return stretches;
}

/** `settle` is asked about each stretch that both sides changed differently. Undefined if it has no answer. */
export async function mergeLines(
  sides: Sides,
  settle: (stretch: Sides) => Promise<string | undefined>,
): Promise<string | undefined> {
  const lines = splitLines(sides.base);
  const edited = (start: number, end: number, edits: Omit<Edit, "side">[]): string =>
    edits.map((edit, i) => lines.slice(edits[i - 1]?.end ?? start, edit.start).join("") + edit.text).join("") +
    lines.slice(edits.at(-1)?.end ?? start, end).join("");
  const settled = [];
  const allEdits = [...(await editsOf(sides, "ours")), ...(await editsOf(sides, "theirs"))];
  for (const { start, end, edits } of stretchesOf(allEdits)) {
    const editsBy = (side: Edit["side"]): Edit[] => edits.filter((edit) => edit.side === side);
    const base = edited(start, end, []);
    const [ours, theirs] = [edited(start, end, editsBy("ours")), edited(start, end, editsBy("theirs"))];
    const text =
      ours === base ? theirs : theirs === base || theirs === ours ? ours : await settle({ base, ours, theirs });
    if (text === undefined) return undefined;
    settled.push({ start, end, text });
  }
  return edited(0, lines.length, settled);
}

/** The lines of both, with those that they share once. */
export async function union(theirs: string, ours: string): Promise<string> {
  const lines = splitLines(ours);
  for (const { line, removed } of await hunksBetween(theirs, ours))
    lines[line - 1] = removed.join("") + (lines[line - 1] ?? "");
  return lines.join("");
}

/** With LF line ends, one after the last line too, and no byte-order mark. */
export const plain = (text: string): string => text.replace(/^\uFEFF|\r(?=\n)/g, "").replace(/[^\n]$/, "$&\n");

/** A `plain` text with the line ends and the byte-order mark of `model`. */
export const savedLike = (model: string, text: string): string =>
  (model.startsWith("\uFEFF") ? "\uFEFF" : "") + (lineEndOf(model) === "\n" ? text : text.replaceAll("\n", "\r\n"));
