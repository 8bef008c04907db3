// Which store and folder a call works on.
import fs from "node:fs";
import type { Store } from "../changes/store.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { storeFolder } from "../notes/store-folder.ts";
import { CarryoverError, codeOf } from "../system/errors.ts";
import { defaultFolder, isSharedByName, ownFolder, usesOwnFolder } from "../workspace/auto-memory.ts";
import { borrowedFolder, namesakesOf } from "../workspace/namesakes.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Runtime } from "./runtime.ts";

/** The store on this machine's disk, which holds the instruction files wherever the notes are. */
export function diskOf(runtime: Runtime, workspace = runtime.workspace()): Promise<Store> {
  return runtime.keep("disk", async () => (await import("../changes/folder/store.ts")).folderStore(workspace));
}

/** A project's memory folder with every note in it, even if another project shares the folder. */
export function wholeFolder({ actor }: Runtime, store: Store, dir: string): NoteFolder {
  return { store, dir, scope: "project", actor, seenBy: "" };
}

/** False for nearly every project, which then loads none of the code for shared folders. */
function mayShareFolder(workspace: Workspace): boolean {
  if (workspace.autoMemory.chosenBy) return usesOwnFolder(workspace) || borrowedFolder(workspace)?.owner !== undefined;
  const { root } = workspace;
  return !isSharedByName(workspace) && (namesakesOf(root).length > 0 || fs.existsSync(ownFolder(workspace, root)));
}

/** The project's part of a notebook on disk. The history records which project made each change. */
async function forProject(
  { options }: Runtime,
  workspace: Workspace,
  whole: NoteFolder,
  mayShare = mayShareFolder(workspace),
): Promise<NoteFolder> {
  const notebook = { ...whole, project: workspace.root };
  const view = mayShare
    ? await (await import("../upkeep/sharing/view.ts")).projectView(notebook, workspace, options.onNotice)
    : notebook;
  return (await import("../notes/folder.ts")).writingTo(view, view);
}

/** The notes that the runtime's options name. Throws `memory-off` or `untrusted` where they may not be used. */
export async function notebookOf(runtime: Runtime, given?: Workspace): Promise<NoteFolder> {
  const { actor, options } = runtime;
  const { store, agent } = options;
  const scope = agent === undefined ? "project" : "agent";
  if (store?.offDisk) return { store, dir: storeFolder(agent), scope, actor, seenBy: "whoever opens this store" };
  const workspace = given ?? runtime.workspace();
  const folder = await (await import("../notes/folder.ts")).memoryFolder(workspace, agent);
  const notebook = { ...folder, actor, store: store ?? (await diskOf(runtime, workspace)) };
  return store || scope === "agent" ? notebook : forProject(runtime, workspace, notebook);
}

/** The notebook that `relink` fills. A project that had its own folder brings along a setting that names the old one. */
export async function relinkTargetOf(runtime: Runtime): Promise<NoteFolder> {
  const workspace = runtime.workspace();
  if (!workspace.autoMemory.enabled || !borrowedFolder(workspace)) return notebookOf(runtime, workspace);
  const whole = wholeFolder(runtime, await diskOf(runtime, workspace), workspace.autoMemory.dir);
  return forProject(runtime, workspace, whole, true);
}

/** The notebook, for an `action` that sends or erases notes in bulk. Throws `conflict` if some may be another project's. */
export async function unmixedNotebookOf(runtime: Runtime, action: string, given?: Workspace): Promise<NoteFolder> {
  const workspace = given ?? runtime.workspace();
  const notebook = await notebookOf(runtime, workspace);
  if (!notebook.project || notebook.dir !== defaultFolder(workspace, workspace.root)) return notebook;
  const { examineFolder, mixedFolderError } = await import("../upkeep/sharing/authors.ts");
  const sharing = await examineFolder(workspace, await diskOf(runtime, workspace));
  if (sharing.state === "own") return notebook;
  throw mixedFolderError(sharing, action);
}

export function requireDisk({ options }: Runtime): void {
  if (!options.store?.offDisk) return;
  throw new CarryoverError("bad-input", "This memory is kept in a store, and changes no file on this machine.", {
    hint: "Open a memory without `store` for that.",
  });
}

/** Changes to instruction files are kept in the project's history on disk, whether or not its notes may be used. */
export async function diskBookOf(runtime: Runtime, workspace: Workspace): Promise<NoteFolder> {
  const store = await diskOf(runtime, workspace);
  return forProject(runtime, workspace, wholeFolder(runtime, store, workspace.autoMemory.dir));
}

export async function instructionBookOf(runtime: Runtime): Promise<NoteFolder> {
  requireDisk(runtime);
  return diskBookOf(runtime, runtime.workspace());
}

/** The notebook whose history to use, and why only its changes to instruction files may be, if so. */
export async function historyOf(runtime: Runtime): Promise<{ notebook: NoteFolder; closed?: Error }> {
  try {
    return { notebook: await notebookOf(runtime) };
  } catch (error) {
    const { agent, store } = runtime.options;
    if (agent !== undefined || store || !["memory-off", "untrusted"].includes(codeOf(error) ?? "")) throw error;
    return { notebook: await instructionBookOf(runtime), closed: error as Error };
  }
}
