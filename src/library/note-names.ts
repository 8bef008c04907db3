// A project's note and a global note may have the same name. Reading looks in both scopes, but a change never does.
import type { NoteFolder } from "../notes/folder.ts";
import { withoutPrefix } from "../notes/global-prefix.ts";
import { hasFile, withScopes } from "../notes/scope.ts";
import { CarryoverError, errorCode } from "../system/errors.ts";
import { openHostFolders } from "./host-notes.ts";
import { findGlobalFolder, isNotesRefusal, openFolder, usesProjectFolder } from "./note-folders.ts";
import type { Runtime } from "./runtime.ts";

/** In the global scope, a name may keep the prefix that search gave it. */
export const nameInScope = ({ scope }: Runtime, name: string): string =>
  scope === "global" ? withoutPrefix(name) : name;

/** Whether `name` means a note in the folder, in any of the spellings that commands accept. */
export async function hasNote(folder: NoteFolder, name: string): Promise<boolean> {
  if (await hasFile(folder, name)) return true;
  const { findNotesByLooseName } = await import("../notes/read.ts");
  return (await findNotesByLooseName(folder.store, folder.dir, name).catch(() => [])).length > 0;
}

/** Returns the global folder if the call chose no scope, and `name` matches a note there better than any in `own`. */
export async function findGlobalOwner(runtime: Runtime, own: NoteFolder, name: string) {
  const global = runtime.scope ? undefined : await findGlobalFolder(runtime, runtime.workspace());
  if (!global || (await hasFile(own, name))) return undefined;
  const plain = withoutPrefix(name);
  const isGlobal = (await hasFile(global, plain)) || ((await hasNote(global, plain)) && !(await hasNote(own, name)));
  return isGlobal ? global : undefined;
}

/** Returns the names for a change to `folder`. A global note's name must not match a similar one in the project. */
export async function checkNames(
  runtime: Runtime,
  folder: NoteFolder,
  names: string[],
  hint = runtime.actor.startsWith("cli") ? "Add --global." : 'Add scope: "global".',
): Promise<string[]> {
  for (const name of names) {
    if (!(await findGlobalOwner(runtime, folder, name))) continue;
    throw new CarryoverError("not-found", `"${withoutPrefix(name)}" is a global note, and not one of this project.`, {
      hint,
      plain: { hint: "Open it among the global notes." },
    });
  }
  return names.map((name) => nameInScope(runtime, name));
}

/** Like `openFolder`, for a call that reports the scope of its notes. */
export async function openWithRealScope(runtime: Runtime): Promise<NoteFolder> {
  if (!usesProjectFolder(runtime)) return openFolder(runtime);
  const workspace = runtime.workspace();
  return (await import("../notes/global-folder.ts")).withRealScope(workspace, await openFolder(runtime, workspace));
}

async function readFrom(folder: NoteFolder, name: string) {
  const { findNote, readSearchedFile } = await import("../notes/read.ts");
  const isHosts = folder.scope === "host";
  const read = isHosts
    ? await readSearchedFile(folder, name)
    : await findNote(folder.store, folder.dir, name).catch(async (error) => {
        const index = errorCode(error) === "not-found" && (await readSearchedFile(folder, name));
        if (index) return index;
        throw error;
      });
  return read && { ...read.note, scope: folder.scope, body: read.body, text: read.text };
}

/** Reads one of the project's notes or, if it has none of that name, a global note or one of a host's. */
export async function readNote(runtime: Runtime, name: string) {
  let failure: unknown;
  const keepFailure = (error: unknown): undefined => {
    if (!isNotesRefusal(error) && !["not-found", "forbidden"].includes(errorCode(error) ?? "")) throw error;
    failure ??= error;
  };
  const own = await openWithRealScope(runtime).catch(keepFailure);
  // A global note with exactly this name comes before a project's note with a similar one.
  const isGlobal = own && (await findGlobalOwner(runtime, own, name));
  let note = own && !isGlobal && (await readFrom(own, nameInScope(runtime, name)).catch(keepFailure));
  if (!note && runtime.scope !== "global" && usesProjectFolder(runtime)) {
    const workspace = runtime.workspace();
    const global = runtime.scope ? undefined : await findGlobalFolder(runtime, workspace);
    note = global && (await readFrom(global, withoutPrefix(name)).catch(keepFailure));
    // It keeps the name that search gives it, so that a later change by that name cannot hit the project's note.
    if (note && own && global) [note] = await withScopes([own, global], [note]);
    const roots = !note && workspace.autoMemory.enabled ? [workspace.root] : [];
    for (const folder of await openHostFolders(runtime, workspace, roots, own ? [own] : []))
      note ||= await readFrom(folder, name);
  }
  if (note) return note;
  throw failure;
}
