// A note is named after its first words, so its name may contain a secret that an older release did not detect.
import path from "node:path";
import { fingerprint } from "./fingerprint.ts";
import { findSecretsCached } from "./scan.ts";
import type { Change } from "./store.ts";

/** An ordinary word may be part of a password too, and is no reason to rename a note. */
const isUnusual = (word: string): boolean =>
  word.length >= 16 || (word.length >= 8 && /\d/.test(word) && /[a-z]/.test(word));

const findUnusualWords = (file: string): string[] => path.basename(file, ".md").split("-").filter(isUnusual);

/** Four characters keep two names apart, and are too few to give the word away. */
const maskWord = (word: string): string => `masked-${fingerprint(word).slice(0, 4)}`;

export const maskWords = (text: string, words: string[]): string =>
  words.reduce((rest, word) => rest.replaceAll(word, maskWord(word)), text);

export function maskWordsInChange(change: Change, words: string[]): Change {
  if (words.length === 0) return change;
  const masked = (_: string, value: unknown): unknown => (typeof value === "string" ? maskWords(value, words) : value);
  return { ...change, files: JSON.parse(JSON.stringify(change.files), masked) };
}

/** Returns the path that the history uses for a deleted file whose name was masked. */
export const maskedPath = (file: string): string => maskWords(file, findUnusualWords(file));

/** Returns all the unusual words in a file's name, if any of them is part of a secret in that file. */
export async function findSecretWordsInNames(files: { path: string; text: string }[]): Promise<string[]> {
  const secretWords: string[] = [];
  for (const { path, text } of files) {
    const words = findUnusualWords(path);
    const found = words.length > 0 ? await findSecretsCached(text) : [];
    const secrets = found.map(({ range }) => text.slice(...range).toLowerCase()).join("\n");
    if (words.some((word) => secrets.includes(word))) secretWords.push(...words);
  }
  return secretWords;
}

/**
 * Masks `words` in names and links, so that an undo restores the note under a harmless name. A word is kept while it is
 * in the name of a file that still exists, because an undo has to find that file.
 */
export function maskUnusedNameWords(changes: Change[], words: string[]): Change[] {
  if (words.length === 0) return changes;
  const oldestFirst = changes.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
  const lastKinds = new Map(oldestFirst.flatMap(({ files }) => files.map((diff) => [diff.path, diff.kind] as const)));
  const inUse = [...lastKinds].flatMap(([file, kind]) => (kind === "deleted" ? [] : file)).join("\n");
  const unused = [...new Set(words)].filter((word) => !inUse.includes(word));
  return changes.map((change) => maskWordsInChange(change, unused));
}
