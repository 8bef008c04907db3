// Builds the text that tells a model about the global notes. The start hook runs this, so it opens a note only if the
// index does not list it.

import path from "node:path";
import { QUOTED_NOTICE, wrapInjected } from "../hosts/injected-text.ts";
import { findDisablingSwitch } from "../instructions/locations.ts";
import { measureContent } from "../instructions/read-file.ts";
import type { LoadedFile } from "../instructions/types.ts";
import { parseLoadedText } from "../markdown/loaded-text.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { INDEX_NAME, indexPath, isIndexFile } from "../notes/names.ts";
import { maskSecrets } from "../secrets/index.ts";
import { listFolder, readTextOrEmpty } from "../system/files.ts";
import { clip, withCommas } from "../system/format.ts";
import { storedPath } from "../system/spelling.ts";
import { isNotUtf8 } from "../system/utf8.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** This includes the heading and the tag around the text. */
const MAX_CHARS = 4000;
const MAX_LINE_CHARS = 400;
const CUT_NOTICE = `More global notes do not fit here. Find them with carryover's \`search\` tool, or in ${INDEX_NAME} and the other files of that folder.`;

/** Lists the Markdown files by their paths inside `dir`, without a `stat` for each. */
const listNames = (dir: string, prefix = ""): string[] =>
  listFolder(dir).flatMap((entry) => {
    if (entry.name.startsWith(".")) return [];
    if (entry.isDirectory()) return listNames(dir + path.sep + entry.name, `${prefix}${entry.name}/`);
    return entry.name.endsWith(".md") ? prefix + entry.name : [];
  });

/** A file that is unreadable or not UTF-8 counts as empty, so its notes are listed from their own files. */
async function readLoadedText(file: string): Promise<string> {
  const text = readTextOrEmpty(file);
  return isNotUtf8(file, text) ? "" : (await parseLoadedText(text)).content;
}

/** Finds the notes that neither the index nor one of its pages links to. */
async function findUnlistedNotes(dir: string, index: string): Promise<string[]> {
  const names = listNames(dir);
  const pages = new Set(names.filter((name) => isIndexFile(dir, dir + path.sep + name)));
  let text = index;
  for (const page of pages)
    if (index.includes("MEMORY-page-")) text += `\n${await readLoadedText(path.join(dir, page))}`;
  // Nearly all links have this plain form, which needs no parser.
  const plain = new Set(text.match(/(?<=\]\()[\w./-]{1,300}(?=\))/g));
  const others = names.filter((name) => !plain.has(name) && !pages.has(name)).map((name) => path.join(dir, name));
  if (others.length === 0) return [];
  const linked = new Set((await import("../notes/index/pages.ts")).findLinkTargets({ path: indexPath(dir), text }));
  return others.filter((file) => !linked.has(file));
}

/** Makes entries for notes, until they are longer than `room`. */
async function makeEntries({ store, dir }: NoteFolder, files: string[], room: number): Promise<string> {
  let text = "";
  for (const file of files) {
    if (text.length > room) break;
    const [{ readNoteAt }, { formatEntry }, { parseNote }] = await Promise.all([
      import("../notes/read.ts"),
      import("../notes/index/entries.ts"),
      import("../notes/parse.ts"),
    ]);
    const found = await readNoteAt(store, dir, file).catch(() => undefined);
    if (!found || isNotUtf8(file, found.text)) continue;
    // A description may be clipped, and half of a secret would not be recognised.
    const { note } = parseNote(dir, found.note, await maskSecrets(found.text));
    text += `${formatEntry(dir, file, note.description)}\n`;
  }
  return text;
}

const quoteLine = (line: string): string => line.trim() && `\n> ${clip(line, MAX_LINE_CHARS)}`;

function takeFitting(lines: string[], room: number): string[] {
  let size = 0;
  const end = lines.findIndex((line) => {
    size += quoteLine(line).length;
    return size > room;
  });
  return end < 0 ? lines : lines.slice(0, end);
}

/** Quotes the first lines that fit in `room`. Only those are masked, and a mask may be longer than its secret. */
async function quoteStart(text: string, room: number): Promise<{ quoted: string; isCut: boolean }> {
  const all = text.trimEnd().split("\n");
  const first = takeFitting(all, room);
  const masked = (await maskSecrets(first.join("\n"))).split("\n");
  const kept = takeFitting(masked, room);
  return { quoted: kept.map(quoteLine).join(""), isCut: first.length < all.length || kept.length < masked.length };
}

/**
 * Returns the global index as a model gets it, heading included. If the index is among the `loaded` files already, as
 * when CLAUDE.md imports it, only the notes that it lacks are listed.
 */
export async function readGlobalIndex(
  workspace: Workspace,
  folder: NoteFolder,
  loaded: LoadedFile[],
): Promise<LoadedFile[]> {
  if (findDisablingSwitch(workspace, "start")) return [];
  const { dir } = folder;
  const source = { path: indexPath(dir), realPath: storedPath(indexPath(dir)), folder: dir };
  const whole = await readLoadedText(source.path);
  const loadedCopy = loaded.find((file) => file.realPath === source.realPath && !file.untrusted);
  // The project's own notes are in this folder.
  if (loadedCopy?.scope === "auto") return [];
  const index = loadedCopy ? "" : whole;
  const heading = `The index of the user's global notes, which apply in every project. Open a note when it is relevant: in ${dir}, or by its name with carryover's tools. ${QUOTED_NOTICE}`;
  const room = MAX_CHARS - wrapInjected(`${heading}\n${CUT_NOTICE}`).length;
  // Notes with no entry may take half of the room, so that a long index cannot hide them.
  const share = Math.max(room / 2, room - index.length * 1.1);
  const unlisted = await quoteStart(await makeEntries(folder, await findUnlistedNotes(dir, whole), share), share);
  const listed = await quoteStart(index, room - unlisted.quoted.length);
  if (!listed.quoted && !unlisted.quoted) return [];
  const isCut = listed.isCut || unlisted.isCut;
  const file: LoadedFile = {
    ...source,
    scope: "global",
    when: "start",
    loadedBy: "carryover",
    reason: `the index of global notes${isCut ? `, up to ${withCommas(MAX_CHARS)} characters` : ""}`,
    ...measureContent(`${heading}${listed.quoted}${unlisted.quoted}${isCut ? `\n${CUT_NOTICE}` : ""}`),
    ...(isCut && { truncated: true }),
  };
  return [file];
}
