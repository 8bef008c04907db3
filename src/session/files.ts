// A model's reads and writes. Those in the memory folder go through its store and its history.
import path from "node:path";
import { commit } from "../changes/commit.ts";
import { landingOf } from "../changes/landing.ts";
import { type NoteFolder, resolveInside } from "../notes/folder.ts";
import { loadIndex } from "../notes/index-limits.ts";
import { indexPath, isNoteFile } from "../notes/names.ts";
import { toolPathOf } from "../notes/tool/commands.ts";
import { replaceText } from "../notes/tool/edits.ts";
import { answerForIndex, runMemoryTool } from "../notes/tool/run.ts";
import { CarryoverError } from "../system/errors.ts";
import { listFolder, statOf } from "../system/files.ts";
import { isInside, realPath, resolveFrom } from "../system/paths.ts";
import { requireUtf8 } from "../system/text.ts";
import { changeProject } from "./project-changes.ts";
import { checkReach, readExactly } from "./reach.ts";
import { noteSaved, type State } from "./state.ts";

type Rewrite = (before: string | null) => string;

/** The file that a model named, and its notebook if it lies in one, by whatever route. */
function locate(
  { briefing: { workspace, machine, notes }, options, agent }: State,
  tool: string,
  given: string,
): { file: string; notebook?: NoteFolder } {
  const file = resolveFrom(machine.cwd, given, machine.home);
  if (notes) {
    const { notebook } = notes;
    const [dir, inner] = isInside(notebook.dir, file)
      ? [notebook.dir, file]
      : [realPath(notebook.dir), landingOf(file)];
    if (isInside(dir, inner)) return { notebook, file: resolveInside(notebook.dir, path.relative(dir, inner)) };
  }
  if (!options.files || agent?.mayUse(tool) === false)
    throw new CarryoverError("forbidden", `${file} lies outside the memory folder.`);
  checkReach(machine, file);
  if (machine !== workspace && isInside(realPath(machine.autoMemory.dir), landingOf(file))) {
    throw new CarryoverError("forbidden", `${file} belongs to this machine's own memory, not to the store.`);
  }
  return { file };
}

/** A file's text, or the names in a folder. */
export async function readFile(state: State, given: string): Promise<string> {
  const { file, notebook } = locate(state, "Read", given);
  if (notebook) {
    const { store, dir } = notebook;
    if (await store.stat(file)) return requireUtf8(file, (await store.read(file)) ?? "");
    const inside = (await store.list(file)).map((inner) => path.relative(file, inner.path));
    if (inside.length > 0 || file === dir) return inside.join("\n");
  } else if (statOf(file)?.isDirectory()) {
    return listFolder(file)
      .map((entry) => entry.name + (entry.isDirectory() ? "/" : ""))
      .join("\n");
  }
  const text = notebook ? null : readExactly(file);
  if (text !== null) return requireUtf8(file, text);
  throw new CarryoverError("not-found", `There is no file ${file}.`);
}

async function changeNote(notebook: NoteFolder, file: string, action: string, rewrite: Rewrite): Promise<string> {
  const { store, dir, actor } = notebook;
  if (!(await store.stat(file))) {
    return runMemoryTool(notebook, { command: "create", path: toolPathOf(dir, file), file_text: rewrite(null) });
  }
  const { result } = await commit(store, { folders: [dir], actor, action }, async (draft) => {
    const text = rewrite(await draft.read(file));
    await replaceText(draft, dir, file, text);
    return text;
  });
  return answerForIndex(`Changed ${file}.`, await loadIndex(file === indexPath(dir) ? result : ""));
}

export async function changeFile(
  state: State,
  tool: string,
  input: { file_path: string },
  rewrite: Rewrite,
): Promise<string> {
  const { file, notebook } = locate(state, tool, input.file_path);
  if (notebook) {
    const answer = await changeNote(notebook, file, tool.toLowerCase(), rewrite);
    if (isNoteFile(notebook.dir, file)) noteSaved(state, file);
    return answer;
  }
  const before = readExactly(file);
  const change = { path: file, before, after: rewrite(before) };
  if (change.after === before) return `${file} has that text already.`;
  if (!(await state.options.approve?.({ tool, input, change }))) {
    throw new CarryoverError("forbidden", `The user did not approve the change to ${file}.`);
  }
  await changeProject(state, [change]);
  return `${before === null ? "Created" : "Changed"} ${file}.`;
}
