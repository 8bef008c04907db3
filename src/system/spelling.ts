// Some disks find a file under several spellings of its name: in any letter case and, on macOS, in any Unicode form.
import fs from "node:fs";
import path from "node:path";
import { addTo, cachedByText } from "./collections.ts";
import { tryOrUndefined } from "./errors.ts";
import { ancestors, realPath } from "./paths.ts";
import { platform } from "./platform.ts";

/** Returns the same string for names that some disks treat as one file. */
export const normaliseCase = (name: string): string => name.normalize().toLowerCase();

/** Only ASCII letters are swapped, since disks disagree about the others. */
function inOtherCase(file: string): string {
  const swap = (letter: string): string => (letter < "a" ? letter.toLowerCase() : letter.toUpperCase());
  return path.join(path.dirname(file), path.basename(file).replace(/[a-z]/gi, swap));
}

/** Finds the entry of a file's folder that has its name in some spelling, on any kind of disk. Its own comes first. */
export function findEntryName(file: string): string | undefined {
  const name = path.basename(file);
  const [names, folded] = [tryOrUndefined(() => fs.readdirSync(path.dirname(file))), normaliseCase(name)];
  return names?.includes(name) ? name : names?.find((one) => normaliseCase(one) === folded);
}

/** Spells a path below `top` as a disk that ignores case would, on any disk. This may list each folder on the way. */
export function existingSpelling(file: string, top: string): string {
  if (file === top || path.dirname(file) === file) return file;
  const own = path.join(existingSpelling(path.dirname(file), top), path.basename(file));
  return fs.existsSync(own) ? own : path.join(path.dirname(own), findEntryName(own) ?? path.basename(own));
}

/** The name that the disk has for an existing file. Where the system tells it, a large folder need not be listed. */
function readStoredName(file: string): string {
  const name = path.basename(file);
  const real = platform().realPathCorrectsCase && !fs.lstatSync(file).isSymbolicLink() && path.basename(realPath(file));
  return real && normaliseCase(real) === normaliseCase(name) ? real : (findEntryName(file) ?? name);
}

/** Spells the part of a path that exists, below `top`, as the disk does. Unlike `realPath`, it keeps symlinks. */
export function storedSpelling(file: string, top?: string): string {
  const dir = path.dirname(file);
  if (file === top || dir === file) return file;
  const exists = fs.existsSync(file);
  if (exists && !fs.existsSync(inOtherCase(file))) return file;
  return path.join(storedSpelling(dir, top), exists ? readStoredName(file) : path.basename(file));
}

/** The one path of a file, however it is reached. On Linux, `realPath` leaves the letter case as it was typed. */
export const storedPath = (file: string, real = realPath(file)): string =>
  platform().realPathCorrectsCase ? real : storedSpelling(real);

/** Whether the disk that has `file`, or would have it, ignores letter case. */
function ignoresCase(file: string): boolean {
  const known = ancestors(file).find((one) => /[a-z]/i.test(path.basename(one)) && fs.existsSync(one));
  return known !== undefined && storedSpelling(inOtherCase(known)) === storedSpelling(known);
}

/** Returns a path in the form in which Claude Code records it: composed (NFC) on macOS, and unchanged elsewhere. */
export const recordedForm = (file: string): string => (platform().ignoresUnicodeForm ? file.normalize() : file);

/** Whether two paths are spellings of one file, which need not exist. It does not follow symlinks. */
export function isSamePath(a: string, b: string): boolean {
  if (recordedForm(a) === recordedForm(b)) return true;
  if (recordedForm(a).toLowerCase() !== recordedForm(b).toLowerCase()) return false;
  const [first, second] = [storedSpelling(a), storedSpelling(b)];
  if (first === second) return true;
  // Only a part that does not exist can still differ.
  const [existing, other] = [first, second].map((file) => ancestors(file).find((one) => fs.existsSync(one)));
  return existing === other && ignoresCase(first);
}

/** Returns a function that gives each path the first spelling that it saw. It reads the disk only for a second one. */
export function createSpeller(...preferred: string[]): (file: string) => string {
  const known = new Map<string, string[]>();
  const spell = cachedByText((file) => {
    const same = known.get(normaliseCase(file))?.find((other) => isSamePath(other, file));
    if (same === undefined) addTo(known, normaliseCase(file), file);
    return same ?? file;
  });
  for (const file of preferred) spell(file);
  return spell;
}
