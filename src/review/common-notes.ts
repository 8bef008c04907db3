// Finds notes that several projects have, and that are not about any one of them.

import fs from "node:fs";
import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import type { NoteDocument } from "../doctor/document.ts";
import { findHiddenRuns } from "../doctor/evidence/files/hidden-characters.ts";
import { findCommandMentions } from "../doctor/evidence/mentions/commands.ts";
import { findPathMentions } from "../doctor/evidence/mentions/paths.ts";
import { findDuplicateNotes } from "../doctor/evidence/statements/duplicate-notes.ts";
import { findExpiry } from "../doctor/evidence/statements/expiry.ts";
import { cachedFact, identifyNotes } from "../notes/facts/cache.ts";
import { plainBody } from "../notes/format.ts";
import { escapeRegExp } from "../system/format.ts";
import { isNotUtf8 } from "../system/utf8.ts";
import { summarizeTerms } from "../text/term-summary.ts";

/** A project and its memory folder. The global folder has no `root`. */
export interface NoteOwner {
  root?: string;
  dir: string;
}

export type OwnedNote = NoteDocument & { owner: NoteOwner };

/** A longer note is a document about some piece of work, rather than a preference. */
const MAX_CHARS = 2000;
const PERSONAL_TYPE = /^[ \t]*type:[ \t]*["']?(?:user|feedback)\b/im;
const PREFERENCE =
  /^[\s*#>-]{0,9}(?:always|never|no|don['’]?t|do not|avoid|prefer|please|use|keep|write|ask|I|my|the user|user)\b|^.{0,200}\b(?:every|all|any)(?: my)? (?:project|repo)/i;
const THIS_PROJECT = /\b(?:this|our|the)[ -](?:project|repo|repository|monorepo|codebase|app|service|package)\b/i;

/** Whether the note says who the user is or how they like to work. This runs on every note, so it does not parse. */
export function mayBePersonal(text: string): boolean {
  return text.length <= MAX_CHARS && (PERSONAL_TYPE.test(text) || PREFERENCE.test(plainBody(text)));
}

/** Returns the words that may name one of the project's files, or undefined if the note is about the project anyway. */
function listFileLikeWords({ lines, note }: NoteDocument, root: string): string[] | undefined {
  const all = [...lines, { text: note.description, line: 0, heading: "", intro: "" }];
  if (all.some((line) => findPathMentions(line).length + findCommandMentions(line).length > 0)) return undefined;
  const text = all.map((line) => line.text).join("\n");
  const ownName = new RegExp(`(?<![\\w-])${escapeRegExp(path.basename(root))}(?![\\w-])`, "i");
  if (THIS_PROJECT.test(text) || text.includes(root) || ownName.test(text)) return undefined;
  return (text.match(/[\w./-]{2,200}\w/g) ?? []).filter((word) => /\w[./]\w/.test(word));
}

function isPersonal(note: NoteDocument, root: string): boolean {
  const findWords = () => (mayBePersonal(note.text) ? listFileLikeWords(note, root) : undefined);
  const words = cachedFact(note, "personal", findWords, root);
  return words?.every((word) => !fs.existsSync(path.resolve(root, word))) ?? false;
}

const isPlainText = (note: NoteDocument): boolean => note.lines.length > 0 && findHiddenRuns(note.text).length === 0;

/** The notes' texts are copied into the global note, so none may have a problem that would then reach every project. */
const isSafeToCopy = (note: NoteDocument): boolean =>
  note.secrets.length === 0 &&
  !note.error &&
  cachedFact(note, "plain-text", () => isPlainText(note)) &&
  !isNotUtf8(note.path, note.text) &&
  !findExpiry(note);

/** Selects the notes that could be global. They stay the same objects, so that they keep their cached facts. */
export const selectPersonalNotes = (notes: NoteDocument[], owner: NoteOwner): OwnedNote[] =>
  notes
    .filter((note) => (!owner.root || isPersonal(note, owner.root)) && isSafeToCopy(note))
    .map((note) => Object.assign(note, { owner }));

const listOpeningTerms = (note: NoteDocument): string[] =>
  cachedFact(note, "opening-terms", () => [...summarizeTerms(plainBody(note.text).split("\n\n", 1)[0] ?? "").terms]);

/** Returns a quick test of whether a note's first paragraph has at least half the terms of one of these notes'. */
export function resemblesAnyOf(notes: NoteDocument[]): (note: NoteDocument) => boolean {
  const input = fingerprint(identifyNotes(notes));
  let known: string[][] | undefined;
  function resembles(note: NoteDocument): boolean {
    const terms = new Set(listOpeningTerms(note));
    known ??= notes.map(listOpeningTerms);
    return known.some((own) => 2 * own.filter((term) => terms.has(term)).length >= Math.min(own.length, terms.size));
  }
  return (note) => cachedFact(note, "resembles", () => resembles(note), input);
}

/** Groups the notes that say the same, if at least two projects have one. A global note comes first in its group. */
export function groupCommonNotes(notes: OwnedNote[]): OwnedNote[][] {
  return (findDuplicateNotes({ notes }, "common") as OwnedNote[][])
    .map((group) => [
      ...group.filter(({ owner }) => !owner.root).slice(0, 1),
      ...group.filter(({ owner }) => owner.root),
    ])
    .filter((group) => new Set(group.flatMap(({ owner }) => owner.root ?? [])).size > 1);
}
