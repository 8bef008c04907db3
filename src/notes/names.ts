// What the files in a memory folder are called.
import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import { CarryoverError } from "../system/errors.ts";
import { relativePosix } from "../system/paths.ts";
import { INDEX_NAME } from "./index/limits.ts";

const PAGE = /^MEMORY-page-(?:L(\d+)-)?(\d+)\.md$/;
const MAX_SLUG = 48;
const MAX_NAME_BYTES = 200;
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
// On a disk that ignores case, these would be the index or an instruction file.
const TAKEN = /^(memory(-page-.*)?|claude(\.local)?|agents|gemini)$/i;

/** A further page of the index. One of level 1 lists notes, and one of a higher level lists pages. */
export interface Page {
  level: number;
  number: number;
}

export const pageName = ({ level, number }: Page): string => `MEMORY-page-${level > 1 ? `L${level}-` : ""}${number}.md`;

export function parsePagePath(dir: string, file: string): Page | undefined {
  const match = PAGE.exec(file.slice(dir.length + 1));
  return match && file.startsWith(dir + path.sep)
    ? { level: Number(match[1] ?? 1), number: Number(match[2]) }
    : undefined;
}

export const indexPath = (dir: string): string => dir + path.sep + INDEX_NAME;

/** Whether `file` is `MEMORY.md` or one of its pages. */
export const isIndexFile = (dir: string, file: string): boolean =>
  file === indexPath(dir) || parsePagePath(dir, file) !== undefined;

export const isNoteFile = (dir: string, file: string): boolean =>
  file.endsWith(".md") && file.startsWith(dir + path.sep) && !isIndexFile(dir, file);

/** A note's name: its path from the folder, without `.md`. */
export const noteName = (dir: string, file: string): string =>
  (file.startsWith(`${dir}/`) ? file.slice(dir.length + 1) : relativePosix(dir, file)).replace(/\.md$/, "");

/** The first words of a text, in ASCII. Empty if it has none. */
export function slugify(text: string): string {
  const plain = text
    .slice(0, 400)
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f'’]/g, "");
  const slug = plain.replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
  return slug.length <= MAX_SLUG ? slug : slug.slice(0, MAX_SLUG + 1).replace(/-[^-]*$/, "");
}

/** The names that a text may get, best first. They follow from the text alone, so it is found again without a search. */
export function suggestNames(text: string): string[] {
  const slug = slugify(text);
  const isFree = slug !== "" && !DEVICE.test(slug) && !TAKEN.test(slug);
  const unique = `${isFree ? slug : "note"}-${fingerprint(text).slice(0, 6)}`;
  return isFree ? [slug, unique] : [unique];
}

/** Refuses a name for a new note that some system could not hold, or that would not be a note. */
export function checkNewName(name: string): void {
  const isLegal = (part: string): boolean =>
    // biome-ignore lint/suspicious/noControlCharactersInRegex: no file name may hold these
    !/^$|^[. ]|[. ]$|[<>:"\\|?*\0-\x1f\x7f]/.test(part) && !DEVICE.test(part);
  if (TAKEN.test(path.posix.basename(name))) {
    throw new CarryoverError("bad-input", `The name "${name}" is kept for the index or an instruction file.`, {
      hint: "Add a word to it.",
    });
  }
  if (Buffer.byteLength(name) <= MAX_NAME_BYTES && name.split("/").every(isLegal)) return;
  throw new CarryoverError("bad-input", `A note cannot be called "${name.slice(0, MAX_SLUG)}".`, {
    hint: "Use a few words joined by dashes, such as release-steps.",
  });
}
