import { diffLines } from "../../changes/diff.ts";
import type { InstructionDocument } from "../../doctor/document.ts";
import { findHiddenRuns } from "../../doctor/evidence/files/hidden-characters.ts";
import type { ProjectMemory } from "../../doctor/project-memory.ts";
import { findGeneratedNotice } from "../../markdown/generated.ts";
import { parseLoadedText } from "../../markdown/loaded-text.ts";
import { estimateTokens } from "../../markdown/tokens.ts";
import { count } from "../../system/format.ts";
import { isInside } from "../../system/paths.ts";
import type { FileEdit, ItemDiff, QueuedItem, ReviewItem } from "../item.ts";
import { findSharedName } from "./other-readers.ts";

/** The history masks secrets, so `undo` could not bring one back. Hidden text is repaired first. */
export const isEditable = ({ workspace }: ProjectMemory, document: InstructionDocument): boolean =>
  isInside(workspace.checkout, document.file.realPath) &&
  !document.file.notUtf8 &&
  document.secrets.length === 0 &&
  !findGeneratedNotice(document.text) &&
  findHiddenRuns(document.text).length === 0;

/** An edit to a file that loads at the start has its `document`. Any other edit creates a file. */
export type Edit = FileEdit & { document?: InstructionDocument };

/** Tries the edits, to add their diff and their saving to the item. Returns nothing if one of them does not fit. */
export async function toItem(item: ReviewItem, edits: Edit[], unloadedTokens = 0): Promise<QueuedItem[]> {
  const diff: ItemDiff[] = [];
  let tokensSaved = unloadedTokens;
  let name: string | undefined;
  for (const { path, apply, document } of edits) {
    const before = document?.text ?? null;
    const after = await apply(before);
    if (after === undefined) return [];
    diff.push({ path, kind: document ? "changed" : "created", hunks: await diffLines(before, after) });
    if (!document) continue;
    const { content } = await parseLoadedText(after);
    tokensSaved += document.file.tokens - estimateTokens(content);
    // A rule that only gets `paths` keeps its text for every reader.
    if (content.trim() !== document.file.content.trim()) name ??= findSharedName(document.file);
  }
  const warning = name
    ? ` Other agents read this text through ${name}, and most of them do not load .claude/rules. Teammates who use them without carryover would no longer get it.`
    : "";
  const reason = `${item.reason} This saves about ${count(tokensSaved, "token")} at the start of each session.${warning}`;
  const full = { ...item, reason, tokensSaved, diff, ...(name && { shared: true as const }) };
  return tokensSaved > 0 ? [{ item: full, notes: [], edits }] : [];
}
