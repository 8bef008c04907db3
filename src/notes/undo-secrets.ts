// The history stores masks in place of secrets. An undo may restore a mask, but must never replace a secret with one.
import path from "node:path";
import type { Draft } from "../changes/draft.ts";
import { maskTogether } from "../changes/mask.ts";
import { splitLines } from "../markdown/lines.ts";
import { MASK } from "../secrets/index.ts";
import { addTo } from "../system/collections.ts";
import { CarryoverError } from "../system/errors.ts";

/** Returns the positions of the `lines` that `others` lacks. Each line in `others` cancels one equal line. */
function positionsMissingFrom(others: string[], lines: string[]): number[] {
  const counts = new Map<string, number>();
  const add = (line: string, amount: number): number => {
    const count = (counts.get(line.trim()) ?? 0) + amount;
    counts.set(line.trim(), count);
    return count;
  };
  for (const line of others) add(line, 1);
  return lines.flatMap((line, at) => (add(line, -1) < 0 ? [at] : []));
}

/**
 * Masks the `old` lines. The change may have removed the words that identify a secret, so each `removedAt` line is also
 * scanned inside the restored `lines`, in place of a masked line that starts the same way.
 */
async function maskInBothContexts(
  old: string[],
  removedAt: number[],
  lines: string[],
  maskedAt: number[],
): Promise<string[]> {
  const [withOldLines, unmatched] = [[...lines], removedAt.map((at) => old[at] ?? "")];
  for (const at of maskedAt) {
    const [start = ""] = lines[at]?.split(MASK) ?? [];
    const found = unmatched.findIndex((line) => line.startsWith(start));
    if (found >= 0) withOldLines[at] = unmatched.splice(found, 1).join("");
  }
  const [masked = ""] = await maskTogether([old.join(""), withOldLines.join("")]);
  return splitLines(masked);
}

/**
 * Undoing a move removes a line with a secret from one file, and restores it masked in another. This puts the real line
 * back in such cases. Returns the files that still get a mask, and throws if a mask would replace a secret.
 */
export async function restoreSecrets(draft: Draft): Promise<string[]> {
  if (!draft.plan().some(({ after }) => after?.includes(MASK))) return [];
  const files = draft.plan().map(({ path, before, after }) => {
    const [old, lines] = [splitLines(before), splitLines(after)];
    return { path, old, lines, maskedAt: positionsMissingFrom(old, lines).filter((at) => lines[at]?.includes(MASK)) };
  });
  const removed = new Map<string, { path: string; line: string }[]>();
  for (const { path, old, lines, maskedAt } of files) {
    const removedAt = positionsMissingFrom(lines, old);
    const masked = await maskInBothContexts(old, removedAt, lines, maskedAt);
    for (const at of removedAt.filter((at) => masked[at] !== old[at]))
      addTo(removed, masked[at]?.trim() ?? "", { path, line: old[at]?.trim() ?? "" });
  }

  // Two notes may have the same line with different secrets, so files that kept their names are matched first.
  for (const sameName of [true, false]) {
    for (const file of files) {
      file.maskedAt = file.maskedAt.filter((at) => {
        const line = file.lines[at] ?? "";
        const sources = removed.get(line.trim()) ?? [];
        const found = sources.findIndex((one) => !sameName || path.basename(one.path) === path.basename(file.path));
        const [source] = found < 0 ? [] : sources.splice(found, 1);
        if (source) file.lines[at] = line.replace(line.trim(), () => source.line);
        return !source;
      });
    }
  }

  const masked = files.filter(({ maskedAt }) => maskedAt.length > 0).map((file) => file.path);
  const [lost] = [...removed.values()].flat();
  if (lost && masked.length > 0) {
    throw new CarryoverError("conflict", `Undoing this would replace a secret in ${lost.path} with ${MASK}.`, {
      hint: "Nothing was changed. The history keeps no secrets, so edit the file by hand; `carryover history` shows the rest.",
      plain: { hint: "Nothing was changed. The history keeps no secrets, so edit the file by hand." },
    });
  }
  for (const { path, lines } of files) if (lines.length > 0) await draft.write(path, lines.join(""));
  return masked;
}
