// Which store and folder a call works on.
import type { Store } from "../changes/store.ts";
import type { Notebook } from "../notes/notebook.ts";
import { storeFolder } from "../notes/store-folder.ts";
import { CarryoverError, codeOf } from "../system/errors.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Runtime } from "./runtime.ts";

/** The store on this machine's disk, which holds the instruction files wherever the notes are. */
export function diskOf(runtime: Runtime, workspace = runtime.workspace()): Promise<Store> {
  return runtime.keep("disk", async () => (await import("../changes/folder/store.ts")).folderStore(workspace));
}

/** The notes that the runtime's options name. Throws `memory-off` or `untrusted` where they may not be used. */
export async function notebookOf(runtime: Runtime, given?: Workspace): Promise<Notebook> {
  const { actor, options } = runtime;
  const { store, agent } = options;
  if (store?.offDisk) return { store, dir: storeFolder(agent), actor, seenBy: "whoever opens this store" };
  const workspace = given ?? runtime.workspace();
  const folder = await (await import("../notes/notebook.ts")).memoryFolder(workspace, agent);
  return { ...folder, actor, store: store ?? (await diskOf(runtime, workspace)) };
}

export function requireDisk({ options }: Runtime): void {
  if (!options.store?.offDisk) return;
  throw new CarryoverError("bad-input", "This memory is kept in a store, and changes no file on this machine.", {
    hint: "Open a memory without `store` for that.",
  });
}

/** Changes to instruction files are kept in the project's history on disk, whether or not its notes may be used. */
export async function diskBookOf(runtime: Runtime, workspace: Workspace): Promise<Notebook> {
  return { store: await diskOf(runtime, workspace), dir: workspace.autoMemory.dir, actor: runtime.actor, seenBy: "" };
}

export async function instructionBookOf(runtime: Runtime): Promise<Notebook> {
  requireDisk(runtime);
  return diskBookOf(runtime, runtime.workspace());
}

/** The notebook whose history to use, and why only its changes to instruction files may be, if so. */
export async function historyOf(runtime: Runtime): Promise<{ notebook: Notebook; closed?: Error }> {
  try {
    return { notebook: await notebookOf(runtime) };
  } catch (error) {
    const { agent, store } = runtime.options;
    if (agent !== undefined || store || !["memory-off", "untrusted"].includes(codeOf(error) ?? "")) throw error;
    return { notebook: await instructionBookOf(runtime), closed: error as Error };
  }
}
