// Takes every trace of a note out of the history: its own texts, under each name that it has had, and its index lines.
import path from "node:path";
import type { FileDiff, Hunk } from "../changes/diff.ts";
import { fingerprint } from "../changes/fingerprint.ts";
import type { Change, Transaction } from "../changes/store.ts";
import { splitLines } from "../markdown/split-lines.ts";
import { withoutLinksTo } from "./index/unlist.ts";
import { isNoteFile } from "./names.ts";

const textOf = ({ hunks }: FileDiff): string => hunks.flatMap(({ added, removed }) => [...added, ...removed]).join("");

/** Whether one change deleted a note in one place and created it in another. */
const isSameNote = (a: FileDiff, b: FileDiff): boolean =>
  a.kind !== b.kind &&
  ![a.kind, b.kind].includes("changed") &&
  (path.basename(a.path) === path.basename(b.path) || textOf(a) === textOf(b));

function scrubbed(diff: FileDiff, erased: Set<string>): FileDiff[] {
  const without = (text: string): string => withoutLinksTo(diff.folder, diff.path, text, erased);
  const lines = (side: string[]): string[] => splitLines(without(side.join("")));
  const scrub = ({ line, above, removed, added }: Hunk): Hunk => ({
    line,
    above: above && without(above),
    removed: lines(removed),
    added: lines(added),
  });
  const now = { ...diff, hunks: diff.hunks.map(scrub) };
  if (textOf(now) === textOf(diff)) return [now];
  const hunks = now.hunks.filter(({ removed, added }) => removed.join("") !== added.join(""));
  // With lines gone, the line numbers of a changed file no longer hold, so it must never count as untouched.
  const result = { created: fingerprint(textOf(now)), changed: "", deleted: diff.result }[diff.kind];
  return hunks.length > 0 ? [{ ...diff, hunks, result }] : [];
}

/** Returns every path under which the notes were known. */
export async function eraseFromHistory(transaction: Transaction, dir: string, paths: string[]): Promise<string[]> {
  const erased = new Set(paths);
  const changes = new Map<string, Change>();
  const folders = new Set([dir]);
  for (const folder of folders) {
    // Newest first, which is the way back from a note's present name to its first.
    for (const change of await transaction.history(folder)) {
      changes.set(change.id, change);
      const own = change.files.filter((diff) => erased.has(diff.path));
      for (const diff of own.length > 0 ? change.files : []) {
        if (
          erased.has(diff.path) ||
          !isNoteFile(diff.folder, diff.path) ||
          !own.some((known) => isSameNote(known, diff))
        )
          continue;
        folders.add(diff.folder);
        erased.add(diff.path);
      }
    }
  }
  const rewritten = [...changes.values()].flatMap((change) => {
    const others = change.files.filter((diff) => !erased.has(diff.path));
    const isOnlyAboutThem =
      others.length < change.files.length && !others.some((diff) => isNoteFile(diff.folder, diff.path));
    const files = isOnlyAboutThem ? [] : others.flatMap((diff) => scrubbed(diff, erased));
    return JSON.stringify(files) === JSON.stringify(change.files) ? [] : { ...change, files };
  });
  // Another note may since have taken an earlier name.
  const absent: string[] = [];
  for (const file of erased) if (!(await transaction.stat(file))) absent.push(file);
  await transaction.rewrite(rewritten, absent);
  return absent;
}
