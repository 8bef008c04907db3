import { diffArrays } from "diff/lib/diff/array.js";
import type { Hunk } from "../../changes/store.ts";
import { detectLineEnd, withLineFeeds } from "../../markdown/lines.ts";

const BOM = "\uFEFF";
const bomOf = (text: string): string => (text.startsWith(BOM) ? BOM : "");

/** A text box turns every line end into LF. A byte order mark is removed, or the user could type before it. */
export const toEditorText = (text: string): string => withLineFeeds(text.slice(bomOf(text).length));

const linesOf = (text: string): string[] => text.split(/(?<=\n|\r(?!\n))/);

const compare = (before: string[], after: string[]) => diffArrays(before, after, { maxEditLength: 2000 });

/** Lists each run of removed or added lines. The list is empty if the texts differ too much to compare. */
export function diffEditorText(before: string, after: string): Hunk[] {
  let line = 1;
  return (compare(linesOf(before), linesOf(after)) ?? []).flatMap(({ added, removed, value }) => {
    const hunk = { line, removed: removed ? value : [], added: added ? value : [] };
    if (!removed) line += value.length;
    return added || removed ? hunk : [];
  });
}

/** Gives each unchanged line its original line end, and each new line the file's usual one. */
function withLineEndsOf(original: string, typed: string): string {
  if (!original.includes("\r")) return typed;
  const before = linesOf(original);
  const withUsualLineEnds = (text: string): string => text.replaceAll("\n", detectLineEnd(original));
  const parts = compare(before.map(withLineFeeds), linesOf(typed));
  if (!parts) return withUsualLineEnds(typed);
  let [text, at] = ["", 0];
  for (const { added, removed, value } of parts) {
    if (!removed) text += added ? withUsualLineEnds(value.join("")) : before.slice(at, at + value.length).join("");
    if (!added) at += value.length;
  }
  // A lone CR that now comes before an empty line would merge with that line's LF.
  return withLineFeeds(text) === typed ? text : withUsualLineEnds(typed);
}

/** Restores the file's byte order mark and line ends in the edited text. */
export function toFileText(original: string, typed: string): string {
  const bom = bomOf(original);
  return bom + withLineEndsOf(original.slice(bom.length), typed);
}
