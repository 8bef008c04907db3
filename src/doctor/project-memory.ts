import { type Context, loadContext } from "../context/context.ts";
import { MAX_FILE_BYTES } from "../instructions/read-file.ts";
import type { SkipCause } from "../instructions/skip-reasons.ts";
import type { SkippedFile } from "../instructions/types.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { readText } from "../system/files.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Document, type InstructionDocument, parseDocument } from "./document.ts";
import { type FolderDocuments, type ReadOptions, readFolder } from "./read-folder.ts";

/** One project's memory, read once for all checks. */
export interface ProjectMemory extends FolderDocuments {
  workspace: Workspace;
  context: Context;
  /** Undefined if auto memory is off or the folder is not trusted. */
  folder?: NoteFolder;
  /** The instruction files that load at the start or when a file is opened. The index is not among them. */
  instructions: InstructionDocument[];
  /** The instruction files, the index files and the notes, in that order. */
  documents: Document[];
  documentsByPath: Map<string, Document>;
}

/** Global notes apply in every project, so the files, commands and instructions of this one say nothing about them. */
export const isGlobal = ({ folder }: Pick<ProjectMemory, "folder">): boolean => folder?.scope === "global";

/** Keeps only the files that load in every project. */
function withoutProjectFiles(context: Context): Context {
  const files = context.files.filter(({ scope }) => scope !== "project" && scope !== "local");
  return { ...context, files, waiting: [], skipped: context.skipped.filter(({ scope }) => scope === "auto") };
}

async function readInstructions({ files, waiting }: Context): Promise<InstructionDocument[]> {
  const found = new Map<string, InstructionDocument>();
  for (const file of [...files, ...waiting]) {
    if (file.scope === "auto" || file.untrusted || found.has(file.realPath)) continue;
    // The managed setting `claudeMd` is listed under its settings file's path. Use its value, not that file's JSON.
    const isSetting = file.scope === "managed" && !file.importedBy && !file.path.endsWith(".md");
    const text = (!isSetting && readText(file.path, MAX_FILE_BYTES)) || file.content;
    found.set(file.realPath, { ...(await parseDocument(file.path, text, "loaded")), file });
  }
  return [...found.values()];
}

export async function readProjectMemory(
  workspace: Workspace,
  notes: NoteFolder,
  options: ReadOptions = {},
): Promise<ProjectMemory> {
  const context = isGlobal({ folder: notes })
    ? withoutProjectFiles(await loadContext(workspace, notes))
    : await loadContext(workspace, notes, { nested: true });
  const folder = context.memoryDir && !notes.untrusted ? notes : undefined;
  const instructions = await readInstructions(context);
  const stored = folder ? await readFolder(folder.store, folder.dir, options) : { indexes: [], notes: [], unread: [] };
  const documents = [...instructions, ...stored.indexes, ...stored.notes];
  const documentsByPath = new Map(documents.map((document) => [document.path, document]));
  return { workspace, context, folder, instructions, ...stored, documents, documentsByPath };
}

/** Computes a result on first use and keeps it while the key object lives, so that several checks can share it. */
export function memoize<Key extends object, T>(compute: (key: Key) => T): (key: Key) => T {
  const cache = new WeakMap<Key, T>();
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined) return known;
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key) as T;
  };
}

export const filesSkippedFor = ({ context }: ProjectMemory, ...causes: SkipCause[]): SkippedFile[] =>
  context.skipped.filter(({ cause }) => causes.includes(cause));
