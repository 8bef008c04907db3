// The memory folder, as sync sees it.
import fs from "node:fs";
import path from "node:path";
import { isIndexFile } from "../notes/names.ts";
import { findSecrets } from "../secrets/index.ts";
import { CarryoverError, causeOf } from "../system/errors.ts";
import { listFolder, lstatOf } from "../system/files.ts";
import { isUtf8Text } from "../system/text.ts";
import { isUnchanged, keyOf, type Link, treePath } from "./link.ts";
import { NOT_PLAIN, NOT_TEXT, objectionTo, type Texts } from "./portable.ts";

export interface Local {
  texts: Texts;
  /** What is neither sent nor written to, with the reason: Markdown files that cannot travel, and links. */
  barred: Map<string, string>;
  unread: string[];
}

function readEntry(dir: string, file: string, { texts, barred }: Local): void {
  try {
    const name = treePath(dir, file);
    const reason = objectionTo(name, fs.statSync(file).size);
    const bytes = reason ? undefined : fs.readFileSync(file);
    if (bytes && isUtf8Text(bytes)) texts.set(file, bytes.toString());
    else barred.set(file, reason ?? NOT_TEXT);
  } catch (error) {
    barred.set(file, `it cannot be read (${causeOf(error)})`);
  }
}

/** A file that `isKnown` is not read. */
export function readLocal(dir: string, isKnown?: (file: string) => boolean): Local {
  const local: Local = { texts: new Map(), barred: new Map(), unread: [] };
  const folders = [dir];
  for (const folder of folders) {
    for (const entry of listFolder(folder).filter(({ name }) => !name.startsWith("."))) {
      const file = folder + path.sep + entry.name;
      if (entry.isDirectory()) folders.push(file);
      if (!entry.name.endsWith(".md")) continue;
      if (!entry.isFile()) local.barred.set(file, NOT_PLAIN);
      else if (isKnown?.(file)) local.unread.push(file);
      else readEntry(dir, file, local);
    }
  }
  const [index, reason] = [...local.barred].find(([file]) => isIndexFile(dir, file)) ?? [];
  if (!index) return local;
  throw new CarryoverError("unreadable", `${index} cannot be synced: ${reason}.`, {
    hint: "Mend that, and try again.",
  });
}

/** Whether a link or a file stands where one of the folders above `file` should be. */
export function isWayBarred(dir: string, file: string): boolean {
  const parent = path.dirname(file);
  if (parent === dir) return false;
  return isWayBarred(dir, parent) || lstatOf(parent)?.isDirectory() === false;
}

/** Why a note must stay home, if it has a secret. */
export async function secretIn(dir: string, file: string, text: string): Promise<string | undefined> {
  const [secret] = await findSecrets(`${text}\n${treePath(dir, file)}`);
  if (!secret) return undefined;
  return `${secret.range[0] > text.length ? "its name" : `line ${secret.line}`} holds a secret (${secret.kind})`;
}

/** The files that have a secret, with where it is. */
export async function secretsIn(dir: string, files: [string, string][]): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const [file, text] of files) {
    const secret = await secretIn(dir, file, text);
    if (secret) found.set(file, secret);
  }
  return found;
}

/** How many files were added, changed or deleted since the last sync, and which stay home. It needs neither git nor the remote. */
export async function changesSince(dir: string, { texts, barred, unread }: Local, { base: mark, cleanAtMs }: Link) {
  const missing = new Set(Object.keys(mark?.seen ?? {}));
  const held = new Map(barred);
  let changed = 0;
  for (const file of [...barred.keys(), ...unread]) missing.delete(keyOf(dir, file));
  for (const [file, text] of texts) {
    missing.delete(keyOf(dir, file));
    const [isSame, isIndex] = [isUnchanged(mark, dir, file, text), isIndexFile(dir, file)];
    // An index is sent without its secrets, so one that has not changed may still have lines that stay home.
    const secret = (!isSame || (isIndex && !cleanAtMs)) && (await secretIn(dir, file, text));
    if (secret) held.set(file, isIndex ? `${secret}; the rest is sent` : secret);
    if (!isSame && (isIndex || !secret)) changed++;
  }
  return { unsent: changed + missing.size, held };
}
