// Carries out Read, Write and Edit. Files in the memory folder go through its store and its history.

import path from "node:path";
import { commit } from "../../changes/commit.ts";
import { resolveWriteTarget } from "../../changes/write-target.ts";
import type { NoteFolder } from "../../notes/folder.ts";
import { loadIndex } from "../../notes/index/limits.ts";
import { indexPath, isNoteFile } from "../../notes/names.ts";
import { resolveInside } from "../../notes/resolve-path.ts";
import { toToolPath } from "../../notes/tool/commands.ts";
import { replaceText } from "../../notes/tool/edits.ts";
import { addIndexSizeWarning, runMemoryTool } from "../../notes/tool/run.ts";
import { numberLines } from "../../notes/tool/view.ts";
import { CarryoverError } from "../../system/errors.ts";
import { listFolder, statIfExists } from "../../system/files.ts";
import { isInside, realPath, resolveFrom } from "../../system/paths.ts";
import { requireUtf8 } from "../../system/utf8.ts";
import { checkFileAccess, readUtf8File } from "../guards/file-access.ts";
import { changeProjectFiles } from "../rewind/snapshots.ts";
import { reportSavedNote, type SessionState } from "../state.ts";
import { replaceAcrossLineEnds } from "./replace-text.ts";
import { MAX_READ_LINES } from "./tool.ts";

const MAX_READ_CHARS = 100_000;

export type FileInput = { file_path: string };

export interface ReadInput extends FileInput {
  offset?: number;
  limit?: number;
}

export interface EditInput extends FileInput {
  old_string: string;
  new_string: string;
  replace_all?: boolean;
}

type Rewrite = (before: string | null) => string;

/** Resolves a model's path and checks access. `folder` is set if it leads into the memory folder, even by a symlink. */
function locateFile(state: SessionState, tool: string, toolPath: string): { file: string; folder?: NoteFolder } {
  const { workspace, machine, notes } = state.startup;
  const file = resolveFrom(machine.cwd, toolPath, machine.home);
  if (notes) {
    const { folder } = notes;
    const [dir, target] = isInside(folder.dir, file)
      ? [folder.dir, file]
      : [realPath(folder.dir), resolveWriteTarget(file)];
    if (isInside(dir, target)) return { folder, file: resolveInside(folder.dir, path.relative(dir, target)) };
  }
  if (!state.options.files || state.agent?.mayUse(tool) === false)
    throw new CarryoverError("forbidden", `${file} is outside the memory folder.`);
  checkFileAccess(machine, file);
  if (machine !== workspace && isInside(realPath(machine.autoMemory.dir), resolveWriteTarget(file))) {
    throw new CarryoverError("forbidden", `${file} belongs to this machine's own memory, not to the store.`);
  }
  return { file };
}

/** Returns a file's text, or the names in a folder. */
async function readText(state: SessionState, toolPath: string): Promise<string> {
  const { file, folder } = locateFile(state, "Read", toolPath);
  if (folder) {
    const { store, dir } = folder;
    if (await store.stat(file)) return requireUtf8(file, (await store.read(file)) ?? "");
    const inside = (await store.list(file)).map((inner) => path.relative(file, inner.path));
    if (inside.length > 0 || file === dir) return inside.join("\n");
  } else if (statIfExists(file)?.isDirectory()) {
    return listFolder(file)
      .map((entry) => entry.name + (entry.isDirectory() ? "/" : ""))
      .join("\n");
  }
  const text = folder ? null : readUtf8File(file);
  if (text !== null) return requireUtf8(file, text);
  throw new CarryoverError("not-found", `There is no file ${file}.`);
}

async function changeNote(folder: NoteFolder, file: string, action: string, rewrite: Rewrite): Promise<string> {
  const { store, dir, actor } = folder;
  if (!(await store.stat(file))) {
    return runMemoryTool(folder, { command: "create", path: toToolPath(dir, file), file_text: rewrite(null) });
  }
  const { result } = await commit(store, { folders: [dir], actor, action }, async (draft) => {
    const text = rewrite(await draft.read(file));
    await replaceText(draft, dir, file, text);
    return text;
  });
  return addIndexSizeWarning(`Changed ${file}.`, await loadIndex(file === indexPath(dir) ? result : ""));
}

export async function changeFile(state: SessionState, tool: string, input: FileInput, rewrite: Rewrite) {
  const { file, folder } = locateFile(state, tool, input.file_path);
  if (folder) {
    const answer = await changeNote(folder, file, tool.toLowerCase(), rewrite);
    if (isNoteFile(folder.dir, file)) reportSavedNote(state, file);
    return answer;
  }
  const before = readUtf8File(file);
  const change = { path: file, before, after: rewrite(before) };
  if (change.after === before) return `${file} has that text already.`;
  if (!(await state.options.approve?.({ tool, input, change }))) {
    throw new CarryoverError("forbidden", `The user did not approve the change to ${file}.`);
  }
  await changeProjectFiles(state, [change]);
  return `${before === null ? "Created" : "Changed"} ${file}.`;
}

export async function readPage(state: SessionState, { file_path, offset = 1, limit = MAX_READ_LINES }: ReadInput) {
  const whole = await readText(state, file_path);
  const [lines, first] = [whole.replace(/^\uFEFF/, "").split("\n"), Math.max(1, offset)];
  const page = numberLines(lines.slice(first - 1, first - 1 + Math.min(Math.max(1, limit), MAX_READ_LINES)), first);
  const shown = page.slice(0, MAX_READ_CHARS).replace(/[\ud800-\udbff]$/, "");
  const last = first - 1 + shown.split("\n").length;
  if (shown === page && last === lines.length) return shown;
  return `${shown}\n(This is only a part. The file has ${lines.length} lines.)`;
}

function applyEdit(before: string | null, { file_path: file, old_string, new_string, replace_all }: EditInput): string {
  if (before === null) throw new CarryoverError("not-found", `There is no file ${file}.`);
  const { after, count } = replaceAcrossLineEnds(before, old_string, new_string);
  if (count === 1 || (count > 1 && replace_all)) return after;
  const problem = count > 1 ? `occurs ${count} times in ${file}: add context, or set replace_all` : `is not in ${file}`;
  throw new CarryoverError("bad-input", `old_string ${problem}.`);
}

export const editFile = (state: SessionState, input: EditInput): Promise<string> =>
  changeFile(state, "Edit", input, (before) => applyEdit(before, input));
