import type { Store } from "../changes/store.ts";
import type { Notebook } from "../notes/notebook.ts";
import type { Runtime } from "./runtime.ts";

export type { Change, Store } from "../changes/store.ts";
export type { Note, NoteType } from "../notes/format.ts";

/** The store on this machine's disk, which holds the instruction files wherever the notes are. */
export function diskOf(runtime: Runtime, workspace = runtime.workspace()): Promise<Store> {
  return runtime.keep("disk", async () => (await import("../changes/folder/store.ts")).folderStore(workspace));
}

/** The notes that the runtime's options name. Throws `memory-off` or `untrusted` where they may not be used. */
export async function notebookOf(runtime: Runtime, workspace = runtime.workspace()): Promise<Notebook> {
  const { store, agent, actor = "library" } = runtime.options;
  const folder = await (await import("../notes/notebook.ts")).memoryFolder(workspace, agent);
  return { ...folder, actor, store: store ?? (await diskOf(runtime, workspace)) };
}

export const notesApi = (_runtime: Runtime) => ({});
