import { HOST_NAMES } from "../hosts/names.ts";
import type { NoteFolder } from "../notes/folder.ts";
import type { Caches } from "../search/caches.ts";
import type { SearchOptions } from "../search/types.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { forSearchOnly, openHostFolders } from "./host-notes.ts";
import {
  diskStore,
  findGlobalFolder,
  isNotesRefusal,
  openFolder,
  usesProjectFolder,
  wholeFolder,
} from "./note-folders.ts";
import type { Runtime } from "./runtime.ts";

/** Returns the caches and the workspace, which most functions in `search/` and `transcripts/` take first. */
export async function openCaches(runtime: Runtime): Promise<[Caches, Workspace]> {
  const workspace = runtime.workspace();
  const open = async () =>
    new (await import("../search/caches.ts")).Caches(workspace, runtime.options.store !== undefined, runtime.options);
  return [await runtime.openOnce("caches", open), workspace];
}

/** A project's folder may already cover the global one, and no note may be found twice. */
async function addGlobalFolder(
  runtime: Runtime,
  workspace: Workspace,
  folders: NoteFolder[],
  onProblem: SearchOptions["onProblem"],
) {
  const global = await findGlobalFolder(runtime, workspace);
  if (!global) return folders;
  const { coversGlobalFolder, withRealScope } = await import("../notes/global-folder.ts");
  const isCovered = folders.some(({ dir }) => coversGlobalFolder(workspace, dir));
  if (isCovered) return folders.map((folder) => withRealScope(workspace, folder));
  return [...folders, { ...global, store: forSearchOnly(global.store, global.dir, onProblem) }];
}

/** A memory folder that is switched off or untrusted is reported and left out. */
export async function findSearchableFolders(
  runtime: Runtime,
  [caches, workspace]: [Caches, Workspace],
  { allProjects, onProblem }: SearchOptions = {},
): Promise<NoteFolder[]> {
  const folders: NoteFolder[] = [];
  try {
    folders.push(await openFolder(runtime, workspace));
  } catch (error) {
    if (!isNotesRefusal(error)) throw error;
    onProblem?.(`${error.message} Its notes were left out.`);
  }
  if (!usesProjectFolder(runtime)) return folders;
  const roots = workspace.autoMemory.enabled ? [workspace.root] : [];
  if (allProjects) {
    const store = await diskStore(runtime, workspace);
    // A search of all projects covers all of a shared memory folder, not only this project's part.
    for (const folder of folders) folder.store = store;
    const { findProjects } = await import("../transcripts/projects.ts");
    for (const { memoryDir: dir, memoryOn, root } of await findProjects(caches, workspace)) {
      if (memoryOn && root && root !== workspace.root) roots.push(root);
      if (memoryOn && !folders.some((folder) => folder.dir === dir)) folders.push(wholeFolder(runtime, store, dir));
    }
  }
  const own = await addGlobalFolder(runtime, workspace, folders, onProblem);
  return [...own, ...(await openHostFolders(runtime, workspace, roots, own, onProblem))];
}

/** Removes every trace of the notes at `paths`, or in those folders, from the search index. */
export async function eraseFromCache(runtime: Runtime, paths: string[]): Promise<void> {
  const [caches] = await openCaches(runtime);
  await (await import("../search/erase-notes.ts")).eraseNotes(caches, paths);
}

/** Sets `forAgent` for the MCP server and the hooks, whose results go to an agent. A hook's actor is its host's name. */
export function forCaller({ actor }: Runtime, options: SearchOptions = {}): SearchOptions {
  const isAgent = actor.startsWith("mcp") || HOST_NAMES.some((host) => host === actor);
  return isAgent ? { ...options, forAgent: true } : options;
}
