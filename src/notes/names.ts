import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import { CarryoverError } from "../system/errors.ts";
import { relativePosix } from "../system/paths.ts";
import { isSamePath } from "../system/spelling.ts";
import { PAGE_NAME } from "./index/file-names.ts";

export const INDEX_NAME = "MEMORY.md";
const MAX_SLUG = 48;
const MAX_NAME_BYTES = 200;
const WINDOWS_DEVICE = /^(con(in\$|out\$)?|prn|aux|nul|(com|lpt)[\d¹²³])(\.|$)/i;
// On a case-insensitive disk, these names would collide with the index or an instruction file.
const RESERVED = /^(memory(-page-.*)?|claude(\.local)?|agents|gemini)$/i;

/** An index page. A page of level 1 lists notes, and a page of a higher level lists pages. */
export interface Page {
  level: number;
  number: number;
}

export const pageName = ({ level, number }: Page): string => `MEMORY-page-${level > 1 ? `L${level}-` : ""}${number}.md`;

export function parsePagePath(dir: string, file: string): Page | undefined {
  const match = PAGE_NAME.exec(file.slice(dir.length + 1));
  return match && file.startsWith(dir + path.sep)
    ? { level: Number(match[1] ?? 1), number: Number(match[2]) }
    : undefined;
}

export const indexPath = (dir: string): string => dir + path.sep + INDEX_NAME;

/** A disk that ignores case loads `memory.md` as the index. */
export const isMainIndex = (dir: string, file: string): boolean =>
  file.length === dir.length + 1 + INDEX_NAME.length && isSamePath(file, indexPath(dir));

/** The index files are `MEMORY.md` and its pages. */
export const isIndexFile = (dir: string, file: string): boolean =>
  isMainIndex(dir, file) || parsePagePath(dir, file) !== undefined;

export const isNoteFile = (dir: string, file: string): boolean =>
  file.endsWith(".md") && file.startsWith(dir + path.sep) && !isIndexFile(dir, file);

export const noteName = (dir: string, file: string): string =>
  (file.startsWith(`${dir}/`) ? file.slice(dir.length + 1) : relativePosix(dir, file)).replace(/\.md$/, "");

/** Joins the first words of a text with dashes, in ASCII. The result is empty if there are none. */
export function slugify(text: string): string {
  const plain = text
    .slice(0, 400)
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f'’]/g, "");
  const slug = plain.replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
  return slug.length <= MAX_SLUG ? slug : slug.slice(0, MAX_SLUG + 1).replace(/-[^-]*$/, "");
}

/** Returns possible names, best first. They depend only on the text, so a duplicate is found without a search. */
export function suggestNames(text: string): string[] {
  const slug = slugify(text);
  const isAllowed = slug !== "" && !WINDOWS_DEVICE.test(slug) && !RESERVED.test(slug);
  const unique = `${isAllowed ? slug : "note"}-${fingerprint(text).slice(0, 6)}`;
  return isAllowed ? [slug, unique] : [unique];
}

export const nameTakenError = (name: string): CarryoverError =>
  new CarryoverError("conflict", `There is already a note "${name}", so nothing was saved.`);

/** Refuses a name that some file system would reject, or that is reserved for another kind of file. */
export function checkNewName(name: string): void {
  const isLegal = (part: string): boolean =>
    // biome-ignore lint/suspicious/noControlCharactersInRegex: no file name may hold these
    !/^$|^[. ]|[. ]$|[<>:"\\|?*\0-\x1f\x7f]/.test(part) && !WINDOWS_DEVICE.test(part);
  if (RESERVED.test(path.posix.basename(name))) {
    throw new CarryoverError("bad-input", `The name "${name}" is reserved for the index or an instruction file.`, {
      hint: "Add a word to it.",
    });
  }
  if (Buffer.byteLength(name) <= MAX_NAME_BYTES && name.split("/").every(isLegal)) return;
  throw new CarryoverError("bad-input", `A note cannot be called "${name.slice(0, MAX_SLUG)}".`, {
    hint: "Use a few words joined by dashes, such as release-steps.",
  });
}
