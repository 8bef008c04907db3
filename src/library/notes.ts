// Implements the library's methods for notes that involve more than one memory folder or feature.
import path from "node:path";
import { type NoteFolder, withWriteAccessTo } from "../notes/folder.ts";
import { withoutPrefix } from "../notes/global-prefix.ts";
import type { RememberOptions, Saved } from "../notes/remember.ts";
import { hasFile } from "../notes/scope.ts";
import { CarryoverError, tryOrUndefined } from "../system/errors.ts";
import { statIfExists } from "../system/files.ts";
import type { Destination } from "../upkeep/instruction-target.ts";
import { refuseIfAgent } from "../workspace/started-by-agent.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import type { MemoryOptions, ScopeOptions } from "./api.ts";
import { findGlobalFolder, openFolder, openUnsharedFolder, requireDisk } from "./note-folders.ts";
import { checkNames, findGlobalOwner, hasNote, nameInScope, openWithRealScope } from "./note-names.ts";
import { createRuntime, inScope, type Runtime } from "./runtime.ts";
import { eraseFromCache } from "./search.ts";

function openOtherProject(runtime: Runtime, dir: string): Workspace {
  const other = workspaceAt(runtime.workspace(), dir);
  if (statIfExists(other.cwd)?.isDirectory()) return other;
  throw new CarryoverError("not-found", `There is no folder ${other.cwd}.`, { hint: "Name the project's folder." });
}

const GLOBAL = { scope: "global" } as const;

/** No host loads the global notes by itself. */
async function reportMissingHooks(runtime: Runtime, { scope }: NoteFolder): Promise<{ needsHooks?: true }> {
  if (scope !== "global") return {};
  const { findRegisteredHooks } = await import("../install/status.ts");
  // The note is saved by now, so settings that cannot be read must not fail the call.
  const hooks = await findRegisteredHooks(runtime.workspace()).catch(() => undefined);
  return hooks?.length === 0 ? { needsHooks: true } : {};
}

export async function remember(runtime: Runtime, text: string, options: RememberOptions = {}): Promise<Saved> {
  const folder = await openWithRealScope(runtime);
  const name = options.name && nameInScope(runtime, options.name);
  const saved = await (await import("../notes/remember.ts")).remember(folder, text, { ...options, name });
  // Whoever names a note may have meant to update the global one.
  const global = name && folder.scope === "project" && (await findGlobalFolder(runtime, runtime.workspace()));
  if (global && (await hasFile(global, saved.name)))
    saved.warning ??= "A global note has the same name, and was not changed.";
  return { ...saved, ...(await reportMissingHooks(runtime, folder)) };
}

/** A path must exist in the folder. A name is looked up as `note` does it, so it may also mean a global note. */
export async function findMissingNotes(runtime: Runtime, links: string[]): Promise<string[]> {
  const folder = await openFolder(runtime);
  const global = runtime.scope ? undefined : await findGlobalFolder(runtime, runtime.workspace());
  const { createNameResolver } = await import("../notes/resolve-names.ts");
  const resolveName = createNameResolver(folder.store, (global ?? folder).dir);
  const missing: string[] = [];
  for (const name of links)
    if (!(await (name.endsWith(".md") ? hasFile(folder, name) : resolveName(folder.dir, { name })))) missing.push(name);
  return missing;
}

/** Opens the notes of the call's scope in order to change those called `names`. */
export async function openNamed(runtime: Runtime, names: string[]): Promise<[NoteFolder, string[]]> {
  const folder = await openFolder(runtime);
  return [folder, await checkNames(runtime, folder, names)];
}

/** A forgotten note can be erased even if a global note has its name, but not one that has moved there and lives on. */
async function checkNamesToErase(runtime: Runtime, folder: NoteFolder, names: string[]): Promise<string[]> {
  const { resolveNotePath } = await import("../notes/resolve-path.ts");
  for (const name of names) {
    const file = tryOrUndefined(() => resolveNotePath(folder.dir, name));
    const [last] = file ? await folder.store.history(folder.dir, { path: file, limit: 1 }) : [];
    if (!last || last.action === "move") await checkNames(runtime, folder, [name]);
  }
  return names.map((name) => nameInScope(runtime, name));
}

/** Finds the notes as `forget` does, or as `erase` does if `forever` is set, and throws the same errors. */
export async function notesToForget(runtime: Runtime, names: string[], forever = false) {
  const [{ findPathsToErase }, { withNames }] = [await import("../notes/erase.ts"), await import("../notes/forget.ts")];
  const folder = await openFolder(runtime);
  const { store, dir } = folder;
  if (forever)
    return withNames(dir, await findPathsToErase(store, dir, await checkNamesToErase(runtime, folder, names), false));
  const { findNotes } = await import("../notes/read.ts");
  return (await findNotes(store, dir, await checkNames(runtime, folder, names))).map(({ note }) => note);
}

export async function erase(runtime: Runtime, names: string[], past = false) {
  refuseIfAgent(runtime.options.env, "forget --forever");
  const { forgetForever, findPathsToErase } = await import("../notes/erase.ts");
  const { recordErasedNotes } = await import("../sync/stop-and-erase.ts");
  const folder = past ? await openUnsharedFolder(runtime, "forget --all") : await openFolder(runtime);
  const paths = await findPathsToErase(folder.store, folder.dir, await checkNamesToErase(runtime, folder, names), past);
  // The other copies go first: if the process were killed after erasing the history, a retry could not find the notes.
  await eraseFromCache(runtime, paths);
  await recordErasedNotes(runtime.workspace(), paths);
  const { notes, erased, mentions } = await forgetForever(folder, paths);
  await eraseFromCache(runtime, erased);
  return { notes, mentions, copies: await recordErasedNotes(runtime.workspace(), erased) };
}

export async function promote(runtime: Runtime, name: string, destination: Destination) {
  requireDisk(runtime);
  if (runtime.options.store) {
    throw new CarryoverError("bad-input", "One change cannot cover both this store and files on disk.", {
      hint: "Call instruct, and then forget.",
    });
  }
  const folder = await openFolder(runtime);
  await checkNames(runtime, folder, [name], "Move it into this project first, with `carryover move NAME --project .`");
  return (await import("../upkeep/write-instructions.ts")).promoteNote(folder, runtime.workspace(), name, destination);
}

/** Without a scope, `names` are the project's notes, unless all of them are global and they move to a project. */
async function openMoveSource(runtime: Runtime, names: string[], to: NoteFolder): Promise<Runtime> {
  if (runtime.scope || to.scope !== "project") return runtime;
  const own = await openFolder(runtime);
  const global = own.dir === to.dir ? await findGlobalFolder(runtime, runtime.workspace()) : undefined;
  // Nothing can move from a project to itself, so the name means the global note even if the project has one too.
  const owners = await Promise.all(
    names.map((name) => (global ? hasNote(global, withoutPrefix(name)) : findGlobalOwner(runtime, own, name))),
  );
  return owners.every(Boolean) ? inScope(runtime, GLOBAL) : runtime;
}

export async function move(runtime: Runtime, names: string[], target: string | ScopeOptions) {
  requireDisk(runtime);
  const isFolder = typeof target === "string";
  if (!isFolder && !target.scope) throw new CarryoverError("bad-input", "Give move() a project's folder, or a scope.");
  const other = isFolder ? openOtherProject(runtime, target) : runtime.workspace();
  const to = await openFolder(inScope(runtime, isFolder ? {} : target), other);
  const source = await openMoveSource(runtime, names, to);
  const from = await openFolder(source);
  const given = await checkNames(source, from, names, to.scope === "global" ? "It need not be moved." : undefined);
  const moved = await (await import("../notes/move.ts")).move(withWriteAccessTo(from, to), given, to.dir);
  const notes = moved.notes.map((note) => ({ ...note, scope: to.scope }));
  return { ...moved, notes, project: other.root, ...(await reportMissingHooks(runtime, to)) };
}

export async function copyTo(runtime: Runtime, target: MemoryOptions = {}) {
  const { store, agent, cwd = runtime.options.cwd, env = runtime.options.env } = target;
  const targetCwd = store?.offDisk ? cwd : openOtherProject(runtime, path.resolve(cwd)).cwd;
  const other = createRuntime({ ...runtime.options, store, agent, env, cwd: targetCwd });
  try {
    const { copyFolder } = await import("../notes/copy.ts");
    return await copyFolder(await openUnsharedFolder(runtime, "copyTo"), await openFolder(other));
  } finally {
    await other.close();
  }
}
