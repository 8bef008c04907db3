// Compares what the notes name with the code and its history. All notes share one pass over each.

import path from "node:path";
import { cachedFact } from "../../notes/facts/cache.ts";
import { statIfExists } from "../../system/files.ts";
import type { NoteDocument } from "../document.ts";
import { readFileTree } from "../evidence/checkout/file-tree.ts";
import { type CommittedChange, findRemovals, readEdits } from "../evidence/checkout/git-history.ts";
import { isCodeFile, searchCode } from "../evidence/checkout/search-code.ts";
import { findReferences } from "../evidence/mentions/references.ts";
import {
  claimsToExist,
  findStatedFile,
  findSymbolMentions,
  isFlag,
  type SymbolMention,
} from "../evidence/mentions/symbols.ts";
import { isGlobal, memoize, type ProjectMemory } from "../project-memory.ts";

export interface CheckedSymbol {
  name: string;
  /** "unknown": it was not found, but it may be a dependency's, or the note does not say that it exists. */
  status: "found" | "gone" | "unknown";
  /** For one that is gone, the commit that removed its definition, or else the file that the note says it is in. */
  removedIn?: string;
  file?: string;
}

export interface FileChange {
  path: string;
  commits: number;
  /** Lines, summed over those commits. */
  added: number;
  deleted: number;
}

export interface CodeEvidence {
  symbols: CheckedSymbol[];
  /** How each file that the note names has changed since the note was written. It is null if git could not tell. */
  changes: FileChange[] | null;
}

const listFiles = memoize((memory: ProjectMemory) => new Set(readFileTree(memory).files));

/** Returns the one file that a path means, which may be shortened or have a line number. */
function resolveFile(memory: ProjectMemory, written: string): string | undefined {
  const name = written.replace(/^\.\/|[:#].*/g, "");
  if (listFiles(memory).has(name)) return name;
  const sameName = readFileTree(memory).byName.get(path.posix.basename(name)) ?? [];
  const [file = "", other] = sameName.filter((full) => full.endsWith(`/${name}`));
  return !other && listFiles(memory).has(file) ? file : undefined;
}

/** Code may build a flag from another spelling: `--dry-run` from the field `dry_run`. */
function listSpellings(name: string): string[] {
  if (!isFlag(name)) return [name];
  const words = name.replace(/^--(?:no-)?/, "").split("-");
  const pascal = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("");
  return [name, words.join("-"), words.join("_"), pascal, pascal.charAt(0).toLowerCase() + pascal.slice(1)];
}

/** Lists the symbols that the note says exist, each with the file that it says the symbol is in. */
const listClaims = memoize((note: NoteDocument) =>
  cachedFact(note, "symbol-claims", () =>
    findSymbolMentions(note).flatMap((one) =>
      claimsToExist(note, one) ? { name: one.name, file: findStatedFile(note, one) } : [],
    ),
  ),
);

const readClaim = (note: NoteDocument, { name }: SymbolMention) => listClaims(note).find((one) => one.name === name);

function checkSymbols(memory: ProjectMemory): (note: NoteDocument) => CheckedSymbol[] {
  const names = new Set<string>();
  for (const note of memory.notes) for (const { name } of findSymbolMentions(note)) names.add(name);
  const { missing, complete } = searchCode(memory, [...names].flatMap(listSpellings));
  const absent = new Set([...names].filter((name) => complete && listSpellings(name).every((one) => missing.has(one))));
  const isDoubtful = (note: NoteDocument, mention: SymbolMention): boolean =>
    absent.has(mention.name) && readClaim(note, mention) !== undefined;
  const doubtful = new Set<string>();
  for (const note of memory.notes)
    for (const mention of findSymbolMentions(note)) if (isDoubtful(note, mention)) doubtful.add(mention.name);
  const removals = findRemovals(memory.workspace, doubtful);

  function check(note: NoteDocument, mention: SymbolMention): CheckedSymbol {
    const { name } = mention;
    if (!missing.has(name)) return { name, status: "found" };
    if (!isDoubtful(note, mention)) return { name, status: "unknown" };
    const removedIn = removals.get(name);
    if (removedIn) return { name, status: "gone", removedIn };
    const stated = readClaim(note, mention)?.file;
    const relative = stated && resolveFile(memory, stated);
    const file = relative && isCodeFile(relative) && path.join(memory.workspace.checkout, relative);
    // An empty file is a placeholder, which says nothing about what belongs in it.
    return file && statIfExists(file)?.size ? { name, status: "gone", file } : { name, status: "unknown" };
  }
  return (note) => {
    const mentions = findSymbolMentions(note);
    return mentions
      .map((one) => check(note, one))
      .filter(({ status }, i) => mentions[i]?.isCode || status !== "unknown");
  };
}

function measureChanges(memory: ProjectMemory): (note: NoteDocument) => FileChange[] | null {
  const listNamed = memoize((note: NoteDocument) => {
    const paths = findReferences(memory, note).filter(({ kind, found }) => kind === "path" && found);
    return [...new Set(paths.flatMap(({ name }) => resolveFile(memory, name) ?? []))];
  });
  const writtenAt = ({ note }: NoteDocument): number => Date.parse(note.modified);
  const notes = memory.notes.filter((note) => listNamed(note).length > 0);
  const since = notes.reduce((time, note) => Math.min(time, writtenAt(note)), Infinity);
  const edits = readEdits(memory.workspace, new Set(notes.flatMap(listNamed)), since);
  const total = (some: CommittedChange[], key: "added" | "deleted"): number =>
    some.reduce((sum, one) => sum + one[key], 0);
  return (note) => {
    if (listNamed(note).length === 0) return [];
    if (!edits) return null;
    const written = writtenAt(note);
    return listNamed(note).map((name) => {
      const later = edits.get(name)?.filter(({ time }) => time > written) ?? [];
      const file = path.join(memory.workspace.checkout, name);
      return { path: file, commits: later.length, added: total(later, "added"), deleted: total(later, "deleted") };
    });
  };
}

export function gatherCodeEvidence(memory: ProjectMemory): (note: NoteDocument) => CodeEvidence {
  if (isGlobal(memory)) return () => ({ symbols: [], changes: [] });
  const [symbolsOf, changesOf] = [checkSymbols(memory), measureChanges(memory)];
  return (note) => ({ symbols: symbolsOf(note), changes: changesOf(note) });
}
