// Takes every trace of a note out of the history: its own texts, under each name that it has had, and its index lines.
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

const linesOf = (diffs: FileDiff[]): string[] =>
  diffs.flatMap(({ hunks }) => hunks.flatMap(({ added, removed }) => [...added, ...removed]));

const textOf = (diff: FileDiff): string => linesOf([diff]).join("");

const bodyOf = (diff: FileDiff): string => (diff.kind === "changed" ? "" : plainBody(textOf(diff)));

/** Whether one change deleted a note in one place and created it in another. */
const isSameNote = (a: FileDiff, b: FileDiff): boolean =>
  a.kind !== b.kind &&
  ![a.kind, b.kind].includes("changed") &&
  (path.basename(a.path) === path.basename(b.path) || textOf(a) === textOf(b));

/** Adds to `erased` each name that its notes have had, and returns the history of every folder that they were in. */
async function trace(transaction: Transaction, dir: string, erased: Set<string>): Promise<Change[]> {
  const changes = new Map<string, Change>();
  const folders = new Set<string>();
  const bodies = new Set<string>();
  for (let known = -1; known < erased.size + bodies.size; ) {
    known = erased.size + bodies.size;
    const touched = [...changes.values()].flatMap(({ files }) => files.filter((diff) => erased.has(diff.path)));
    for (const folder of [dir, ...touched.map((diff) => diff.folder)]) {
      if (folders.has(folder)) continue;
      folders.add(folder);
      for (const change of await transaction.history(folder)) changes.set(change.id, change);
    }
    for (const { files } of changes.values()) {
      const own = files.filter((diff) => erased.has(diff.path));
      for (const body of own.map(bodyOf)) if (body) bodies.add(body);
      for (const diff of files.filter((one) => !erased.has(one.path) && isNoteFile(one.folder, one.path))) {
        // A rename by someone else, or a second save of the text, shows only as a note with the same words that is gone.
        const isCopy = bodies.has(bodyOf(diff)) && !(await transaction.stat(diff.path));
        if (isCopy || own.some((one) => isSameNote(one, diff))) erased.add(diff.path);
      }
    }
  }
  return [...changes.values()];
}

/** The lines with words in them that `before` has and `after` has not. */
function linesLost(before: FileDiff[], after: FileDiff[]): Set<string> {
  const kept = new Set(linesOf(after));
  return new Set(linesOf(before).flatMap((line) => (!kept.has(line) && /[^\s`~*#|>-]/.test(line) ? line.trim() : [])));
}

/** `diff` with each of its texts passed through `without`. */
function scrubbed(diff: FileDiff, without: (text: string) => string): FileDiff[] {
  const lines = (side: string[]): string[] => splitLines(without(side.join("")));
  const scrub = ({ line, above, heading, removed, added }: Hunk): Hunk => ({
    line,
    above: above && without(above),
    heading: heading && without(heading),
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

const isIndex = (diff: FileDiff): boolean => isIndexFile(diff.folder, diff.path);

/** For each file, the link definitions that it ever had for an erased note. A hunk may hold a reference without its own. */
function definitionsOf(changes: Change[], erased: Set<string>): Map<string, LinkDefinitions> {
  const byFile = new Map<string, LinkDefinitions>();
  for (const diff of changes.flatMap(({ files }) => files)) {
    for (const [id, link] of linesOf([diff]).flatMap((line) => [...findLinkDefinitions(line)])) {
      if (!link || !erased.has(resolveLinkTarget(diff.path, link))) continue;
      byFile.set(diff.path, (byFile.get(diff.path) ?? new Map()).set(id, link));
    }
  }
  return byFile;
}

/** The files of a change without the notes and the links to them. A change that was about nothing else has none. */
function withoutNotes({ files }: Change, erased: Set<string>, definitions: Map<string, LinkDefinitions>): FileDiff[] {
  const others = files.filter((diff) => !erased.has(diff.path));
  if (others.length < files.length && !others.some((diff) => isNoteFile(diff.folder, diff.path))) return [];
  return others.flatMap((diff) =>
    scrubbed(diff, (text) =>
      isIndex(diff)
        ? eraseLines(diff.path, text, erased, definitions.get(diff.path)).text
        : withoutLinksTo(diff.folder, diff.path, text, erased),
    ),
  );
}

/** Returns every path under which the notes were known. The change `removal`, which took them away, goes whole. */
export async function eraseFromHistory(
  transaction: Transaction,
  dir: string,
  paths: string[],
  removal?: string,
): Promise<string[]> {
  const erased = new Set(paths);
  const changes = await trace(transaction, dir, erased);
  const definitions = definitionsOf(changes, erased);
  const left = changes.map((change) => (change.id === removal ? [] : withoutNotes(change, erased, definitions)));
  const [before, after] = [changes.flatMap(({ files }) => files), left.flat()];

  // Words with no link in them: what a promotion wrote into an instruction file, and the further lines of an entry.
  const isOutside = (diff: FileDiff): boolean => !isInside(diff.folder, diff.path);
  const dropped = changes.flatMap(({ files }, i) => (left[i]?.length === 0 ? files : []));
  const promoted = linesLost(dropped.filter(isOutside), []);
  const continued = new Set([...linesLost(before.filter(isIndex), after)].filter((line) => !findLinks(line).length));
  const withoutWords = (diff: FileDiff): FileDiff[] => {
    const words = isOutside(diff) ? promoted : isIndex(diff) ? continued : undefined;
    if (!words?.size) return [diff];
    const isKept = (line: string): boolean => !words.has(line.trim());
    return scrubbed(diff, (text) => splitLines(text).filter(isKept).join(""));
  };

  const rewritten = changes.flatMap((change, i) => {
    const files = left[i]?.flatMap(withoutWords) ?? [];
    return JSON.stringify(files) === JSON.stringify(change.files) ? [] : { ...change, files };
  });
  // Another note may since have taken an earlier name.
  const absent: string[] = [];
  for (const file of erased) if (!(await transaction.stat(file))) absent.push(file);
  await transaction.rewrite(rewritten, absent);
  return absent;
}
