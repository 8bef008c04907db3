import path from "node:path";
import { skippedFile } from "../instructions/load-pass.ts";
import { findDisablingSwitch } from "../instructions/locations.ts";
import { errorToSkipReason, MAX_FILE_BYTES, measureContent } from "../instructions/read-file.ts";
import type { LoadedFile, SkippedFile } from "../instructions/types.ts";
import { isReadByAgent } from "../instructions/untrusted.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { type LoadedIndex, loadIndex } from "../notes/index/limits.ts";
import { INDEX_NAME } from "../notes/names.ts";
import { storedPath } from "../system/spelling.ts";
import { isNotUtf8 } from "../system/utf8.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface IndexReport extends Omit<LoadedIndex, "content"> {
  path: string;
  /** There is no `MEMORY.md`, so this is the index that Claude Code would generate. */
  derived: boolean;
}

export interface IndexFile {
  file?: LoadedFile;
  report?: IndexReport;
  skipped?: SkippedFile;
}

async function generateIndexText(store: NoteFolder["store"], dir: string, forModel: boolean): Promise<string> {
  const read = async (file: string): Promise<string | null> => {
    const text = await store.read(file);
    return forModel && text && isNotUtf8(file, text) ? "" : text;
  };
  const { deriveIndex } = await import("../notes/index/derive.ts");
  return (await deriveIndex({ read, changes: (folder) => store.changes(folder) }, dir)).text;
}

/** Reads the index as it loads at the start of a session. Without `forModel`, garbled text loads, as in Claude Code. */
export async function readIndexFile(
  workspace: Workspace,
  { store, dir, untrusted }: NoteFolder,
  forModel = true,
): Promise<IndexFile> {
  const source = { path: path.join(dir, INDEX_NAME), scope: "auto" } as const;
  const { enabled, decidedBy } = workspace.autoMemory;
  if (!enabled) return { skipped: skippedFile(source, "memory-off", decidedBy) };
  const off = findDisablingSwitch(workspace, "start");
  if (off) return { skipped: skippedFile(source, ...off) };
  try {
    const stored = await store.read(source.path);
    if (stored && Buffer.byteLength(stored) > MAX_FILE_BYTES) return { skipped: skippedFile(source, "too-large") };
    const derived = stored === null;
    const notUtf8 = !derived && isNotUtf8(source.path, stored);
    if (notUtf8 && forModel) return { skipped: skippedFile(source, "not-utf8") };
    const { content, ...size } = await loadIndex(stored ?? (await generateIndexText(store, dir, forModel)));
    if (!content) return derived ? {} : { skipped: skippedFile(source, "empty") };
    const file: LoadedFile = {
      ...source,
      realPath: storedPath(source.path),
      folder: dir,
      when: "start",
      reason: derived ? "made from the notes, since the file is missing" : "the index of notes",
      ...measureContent(content),
      ...(size.cut && { truncated: true }),
      ...(untrusted && { untrusted }),
      ...(notUtf8 && { notUtf8 }),
    };
    // The report is withheld too, because it quotes the lines past the limit.
    if (untrusted && isReadByAgent(workspace)) return { file: { ...file, content: "", withheld: true } };
    return { file, report: { path: source.path, derived, ...size } };
  } catch (error) {
    return { skipped: skippedFile(source, ...errorToSkipReason(error)) };
  }
}
