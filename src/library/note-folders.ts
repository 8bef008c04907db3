// Chooses the store and the memory folder that a call works on.

import fs from "node:fs";
import path from "node:path";
import type { Store } from "../changes/store.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { storeFolder } from "../notes/store-folder.ts";
import { CarryoverError, errorCode, tryOrUndefined } from "../system/errors.ts";
import { statIfExists } from "../system/files.ts";
import { resolveFrom } from "../system/paths.ts";
import { isSamePath } from "../system/spelling.ts";
import {
  allProjectsShareFolder,
  defaultMemoryDir,
  globalMemoryDir,
  ownMemoryDir,
  usesOwnMemoryDir,
} from "../workspace/auto-memory.ts";
import { findForeignMemoryDir, findProjectsWithSameSlug } from "../workspace/slug-collisions.ts";
import { findAgentHost } from "../workspace/started-by-agent.ts";
import { isUntrustedMemory } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Runtime } from "./runtime.ts";

/** The store on this machine's disk. Instruction files are always on disk, even if the notes are in another store. */
export const diskStore = (runtime: Runtime, workspace = runtime.workspace()): Promise<Store> =>
  runtime.openOnce("disk", async () => (await import("../changes/folder/store.ts")).openFolderStore(workspace));

/** Whether the notes are in the project's memory folder, and not in a subagent's folder or the caller's store. */
export const usesProjectFolder = ({ options }: Runtime): boolean => !options.store && options.agent === undefined;

export function requireProjectFolder(runtime: Runtime, method: string): void {
  if (usesProjectFolder(runtime)) return;
  throw new CarryoverError("bad-input", `${method} works only on a project's own memory folder.`, {
    hint: "Open the memory without `store` and `agent`.",
  });
}

export function requireDisk({ options }: Runtime): void {
  if (!options.store?.offDisk) return;
  throw new CarryoverError("bad-input", "This memory is kept in a store, so it cannot change files on this machine.", {
    hint: "Open the memory without `store`.",
  });
}

/** Whether `openFolder` threw this error because the notes may not be used. */
export const isNotesRefusal = (error: unknown): error is CarryoverError =>
  errorCode(error) === "memory-off" || errorCode(error) === "untrusted";

/** A project's memory folder with every note in it, even if another project shares the folder. */
export function wholeFolder({ actor }: Runtime, store: Store, dir: string): NoteFolder {
  return { store, dir, scope: "project", actor, seenBy: "" };
}

/** This is false for nearly every project, which then loads none of the code for shared folders. */
function mayShareFolder(workspace: Workspace): boolean {
  const { root, autoMemory } = workspace;
  if (autoMemory.chosenBy) return usesOwnMemoryDir(workspace) || findForeignMemoryDir(workspace)?.owner !== undefined;
  if (allProjectsShareFolder(workspace)) return false;
  return findProjectsWithSameSlug(root).length > 0 || fs.existsSync(ownMemoryDir(workspace, root));
}

/**
 * Opens this project's part of its memory folder on disk, so that the history records which project made each change.
 * It does not check that the notes may be used.
 */
export async function openOnDisk(
  runtime: Runtime,
  workspace: Workspace,
  details?: Partial<NoteFolder>,
  mayShare = mayShareFolder(workspace),
): Promise<NoteFolder> {
  const whole = wholeFolder(runtime, await diskStore(runtime, workspace), workspace.autoMemory.dir);
  const folder = { ...whole, ...details, project: workspace.root };
  const view = mayShare
    ? await (await import("../upkeep/sharing/view.ts")).restrictToProject(folder, workspace, runtime.options.onNotice)
    : folder;
  return (await import("../notes/folder.ts")).withWriteAccessTo(view, view);
}

/** Opens the global notes, so that the history records which project made each change. The folder need not exist. */
export async function openGlobalFolder(runtime: Runtime, given?: Workspace): Promise<NoteFolder> {
  if (!usesProjectFolder(runtime)) {
    const [kind, option] = runtime.options.store ? ["in a store", "store"] : ["of a subagent", "agent"];
    throw new CarryoverError("bad-input", `The memory ${kind} has no global scope.`, {
      hint: `Leave out either the ${option} or the scope.`,
    });
  }
  const workspace = given ?? runtime.workspace();
  const { requireAutoMemory, withWriteAccessTo } = await import("../notes/folder.ts");
  requireAutoMemory(workspace);
  const { GLOBAL_SCOPE } = await import("../notes/global-folder.ts");
  const [store, project] = [await diskStore(runtime, workspace), workspace.root];
  const origin = { project, host: runtime.actor.startsWith("mcp (") ? undefined : findAgentHost(workspace.env) };
  const folder = { ...wholeFolder(runtime, store, globalMemoryDir(workspace)), ...GLOBAL_SCOPE, project, origin };
  return withWriteAccessTo(folder, folder);
}

/** Opens the global notes if this memory gets them and their folder exists. Without one, this costs one `stat`. */
export async function findGlobalFolder(runtime: Runtime, workspace: Workspace): Promise<NoteFolder | undefined> {
  const getsThem = usesProjectFolder(runtime) && workspace.autoMemory.enabled;
  return getsThem && tryOrUndefined(() => statIfExists(globalMemoryDir(workspace)))?.isDirectory()
    ? openGlobalFolder(runtime, workspace)
    : undefined;
}

/** Opens the notes that the memory's options and the call's scope select. Throws `memory-off` or `untrusted` if they may not be used. */
export async function openFolder(runtime: Runtime, given?: Workspace): Promise<NoteFolder> {
  if (runtime.scope === "global") return openGlobalFolder(runtime, given);
  const { actor, options } = runtime;
  const { store, agent } = options;
  const scope = agent === undefined ? "project" : "agent";
  if (store?.offDisk) return { store, dir: storeFolder(agent), scope, actor, seenBy: "whoever opens this store" };
  const workspace = given ?? runtime.workspace();
  const folder = await (await import("../notes/folder.ts")).locateNoteFolder(workspace, agent);
  if (usesProjectFolder(runtime)) return openOnDisk(runtime, workspace, folder);
  return { ...folder, actor, store: store ?? (await diskStore(runtime, workspace)) };
}

/** Unlike `openFolder`, this also opens a folder that is untrusted or switched off, so that it can be reported. */
export async function openFolderToReport(runtime: Runtime, workspace: Workspace): Promise<NoteFolder> {
  const { store, agent } = runtime.options;
  const { enabled, dir } = workspace.autoMemory;
  if (runtime.scope === "global" || (agent !== undefined && enabled)) return openFolder(runtime, workspace);
  const untrusted = isUntrustedMemory(workspace);
  if (!store && enabled && !untrusted) return openOnDisk(runtime, workspace);
  return { ...wholeFolder(runtime, store ?? (await diskStore(runtime, workspace)), dir), untrusted };
}

/** Reads the instruction files and notes that `doctor`, `audit` and `review` examine. */
export async function readForChecks(runtime: Runtime, workspace = runtime.workspace(), maxNotes?: number) {
  const { readProjectMemory } = await import("../doctor/project-memory.ts");
  // Notes in a store that the caller supplied are never copied to this machine's disk.
  const dataDir = runtime.options.store ? undefined : workspace.dataDir;
  const options = { dataDir, maxFiles: maxNotes, onProgress: runtime.options.onCacheProgress };
  return readProjectMemory(workspace, await openFolderToReport(runtime, workspace), options);
}

/** Opens the folder that `relink` fills. A moved project may still have a setting that names its old folder. */
export async function openRelinkTarget(runtime: Runtime, oldPath: string): Promise<NoteFolder> {
  const workspace = runtime.workspace();
  const { autoMemory, cwd, home, root } = workspace;
  if (autoMemory.decomposed && isSamePath(path.resolve(resolveFrom(cwd, oldPath, home)), root))
    return openFolder(runtime, { ...workspace, autoMemory: { ...autoMemory, dir: autoMemory.decomposed.to } });
  const namesOldFolder = autoMemory.enabled && findForeignMemoryDir(workspace);
  return namesOldFolder ? openOnDisk(runtime, workspace, {}, true) : openFolder(runtime, workspace);
}

/** Opens the notes for an `action` that sends or erases all of them. Throws `conflict` if some may be another project's. */
export async function openUnsharedFolder(runtime: Runtime, action: string, workspace = runtime.workspace()) {
  const folder = await openFolder(runtime, workspace);
  if (!folder.project || folder.dir !== defaultMemoryDir(workspace, workspace.root)) return folder;
  const { findNoteOwners, mixedFolderError } = await import("../upkeep/sharing/authors.ts");
  const sharing = await findNoteOwners(workspace, await diskStore(runtime, workspace));
  if (sharing.state === "own") return folder;
  throw mixedFolderError(sharing, action);
}

/** Changes to instruction files go into the project's history on disk, whether or not its notes may be used. */
export async function openInstructionHistory(runtime: Runtime): Promise<NoteFolder> {
  requireDisk(runtime);
  return openOnDisk(runtime, runtime.workspace());
}

/** If the notes may not be used, this also returns the error. Callers must then use only instruction file changes. */
export async function openHistory(runtime: Runtime): Promise<[NoteFolder, notesError?: Error]> {
  try {
    return [await openFolder(runtime)];
  } catch (error) {
    if (runtime.scope === "global" || !usesProjectFolder(runtime) || !isNotesRefusal(error)) throw error;
    return [await openInstructionHistory(runtime), error];
  }
}
