// Removes every trace of a note from the history: its text under each name that it has had, and its index entries.
import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import type { Change, FileDiff, Hunk, Transaction } from "../changes/store.ts";
import { splitLines } from "../markdown/lines.ts";
import { findLinkDefinitions, findLinks, type LinkDefinitions } from "../markdown/links.ts";
import { isInside } from "../system/paths.ts";
import { plainBody } from "./format.ts";
import { resolveLinkTarget } from "./index/entries.ts";
import { eraseLines } from "./index/erase-lines.ts";
import { withoutLinksTo } from "./index/rewrite-links.ts";
import { isIndexFile, isNoteFile } from "./names.ts";

const changedLines = (diffs: FileDiff[]): string[] =>
  diffs.flatMap(({ hunks }) => hunks.flatMap(({ added, removed }) => [...added, ...removed]));

const diffText = (diff: FileDiff): string => changedLines([diff]).join("");

const diffBody = (diff: FileDiff): string => (diff.kind === "changed" ? "" : plainBody(diffText(diff)));

/** Checks whether two diffs of one change are the deletion and the creation of a moved note. */
const isSameNote = (a: FileDiff, b: FileDiff): boolean =>
  a.kind !== b.kind &&
  ![a.kind, b.kind].includes("changed") &&
  (path.basename(a.path) === path.basename(b.path) || diffText(a) === diffText(b));

/** Adds the notes' other names to `erased`, and returns the history of every folder that they have been in. */
async function findRelatedChanges(transaction: Transaction, dir: string, erased: Set<string>): Promise<Change[]> {
  const changes = new Map<string, Change>();
  const folders = new Set<string>();
  const bodies = new Set<string>();
  for (let known = -1; known < erased.size + bodies.size; ) {
    known = erased.size + bodies.size;
    const erasedDiffs = [...changes.values()].flatMap(({ files }) => files.filter((diff) => erased.has(diff.path)));
    for (const folder of [dir, ...erasedDiffs.map((diff) => diff.folder)]) {
      if (folders.has(folder)) continue;
      folders.add(folder);
      for (const change of await transaction.history(folder)) changes.set(change.id, change);
    }
    for (const { files } of changes.values()) {
      const own = files.filter((diff) => erased.has(diff.path));
      for (const body of own.map(diffBody)) if (body) bodies.add(body);
      for (const diff of files.filter((one) => !erased.has(one.path) && isNoteFile(one.folder, one.path))) {
        // An outside rename, or a second save of the same text, appears only as a deleted note with the same body.
        const isCopy = bodies.has(diffBody(diff)) && !(await transaction.stat(diff.path));
        if (isCopy || own.some((one) => isSameNote(one, diff))) erased.add(diff.path);
      }
    }
  }
  return [...changes.values()];
}

/** Returns the lines that are in `before` and not in `after`, except those that are only markup. */
function findRemovedLines(before: FileDiff[], after: FileDiff[]): Set<string> {
  const kept = new Set(changedLines(after));
  return new Set(
    changedLines(before).flatMap((line) => (!kept.has(line) && /[^\s`~*#|>-]/.test(line) ? line.trim() : [])),
  );
}

/** Passes each text in the diff through `without`. Returns no diff if nothing is left of it. */
function scrubDiff(diff: FileDiff, without: (text: string) => string): FileDiff[] {
  const lines = (side: string[]): string[] => splitLines(without(side.join("")));
  const scrub = ({ line, above, heading, removed, added }: Hunk): Hunk => ({
    line,
    above: above && without(above),
    heading: heading && without(heading),
    removed: lines(removed),
    added: lines(added),
  });
  const scrubbed = { ...diff, hunks: diff.hunks.map(scrub) };
  if (diffText(scrubbed) === diffText(diff)) return [scrubbed];
  const hunks = scrubbed.hunks.filter(({ removed, added }) => removed.join("") !== added.join(""));
  // Removing lines invalidates the line numbers of a changed file, so its fingerprint must never match again.
  const result = { created: fingerprint(diffText(scrubbed)), changed: "", deleted: diff.result }[diff.kind];
  return hunks.length > 0 ? [{ ...diff, hunks, result }] : [];
}

const isIndex = (diff: FileDiff): boolean => isIndexFile(diff.folder, diff.path);

/** Collects each file's link definitions for erased notes, since a hunk may have a reference but no definition. */
function collectDefinitions(changes: Change[], erased: Set<string>): Map<string, LinkDefinitions> {
  const byFile = new Map<string, LinkDefinitions>();
  for (const diff of changes.flatMap(({ files }) => files)) {
    for (const [id, link] of changedLines([diff]).flatMap((line) => [...findLinkDefinitions(line)])) {
      if (!link || !erased.has(resolveLinkTarget(diff.path, link))) continue;
      byFile.set(diff.path, (byFile.get(diff.path) ?? new Map()).set(id, link));
    }
  }
  return byFile;
}

/** Removes the notes, and links to them, from a change. Returns no files if it concerned only those notes. */
function withoutNotes({ files }: Change, erased: Set<string>, definitions: Map<string, LinkDefinitions>): FileDiff[] {
  const others = files.filter((diff) => !erased.has(diff.path));
  if (others.length < files.length && !others.some((diff) => isNoteFile(diff.folder, diff.path))) return [];
  return others.flatMap((diff) =>
    scrubDiff(diff, (text) =>
      isIndex(diff)
        ? eraseLines(diff.path, text, erased, definitions.get(diff.path)).text
        : withoutLinksTo(diff.folder, diff.path, text, erased),
    ),
  );
}

/** Returns every path that the notes have had. `removal` is the id of the change that deleted them, which is dropped. */
export async function eraseFromHistory(
  transaction: Transaction,
  dir: string,
  paths: string[],
  removal?: string,
): Promise<string[]> {
  const erased = new Set(paths);
  const changes = await findRelatedChanges(transaction, dir, erased);
  const definitions = collectDefinitions(changes, erased);
  const remaining = changes.map((change) => (change.id === removal ? [] : withoutNotes(change, erased, definitions)));
  const [before, after] = [changes.flatMap(({ files }) => files), remaining.flat()];

  // Some of a note's text has no link: what `promote` wrote to an instruction file, and an entry's continuation lines.
  const isOutside = (diff: FileDiff): boolean => !isInside(diff.folder, diff.path);
  const dropped = changes.flatMap(({ files }, i) => (remaining[i]?.length === 0 ? files : []));
  const promoted = findRemovedLines(dropped.filter(isOutside), []);
  const continuationLines = new Set(
    [...findRemovedLines(before.filter(isIndex), after)].filter((line) => !findLinks(line).length),
  );
  const withoutUnlinkedLines = (diff: FileDiff): FileDiff[] => {
    const linesToRemove = isOutside(diff) ? promoted : isIndex(diff) ? continuationLines : undefined;
    if (!linesToRemove?.size) return [diff];
    const isKept = (line: string): boolean => !linesToRemove.has(line.trim());
    return scrubDiff(diff, (text) => splitLines(text).filter(isKept).join(""));
  };

  const rewritten = changes.flatMap((change, i) => {
    const files = remaining[i]?.flatMap(withoutUnlinkedLines) ?? [];
    return JSON.stringify(files) === JSON.stringify(change.files) ? [] : { ...change, files };
  });
  // Another note may since have taken an earlier name.
  const absent: string[] = [];
  for (const file of erased) if (!(await transaction.stat(file))) absent.push(file);
  await transaction.rewrite(rewritten, absent);
  return absent;
}
