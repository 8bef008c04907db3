import type { NoteFolder } from "../notes/folder.ts";
import { errorCode } from "../system/errors.ts";
import { listAgentsWithNotes } from "../workspace/subagents.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { isNotesRefusal, openFolder, usesProjectFolder } from "./note-folders.ts";
import type { Runtime } from "./runtime.ts";

export interface SubagentMemory {
  name: string;
  /** The runtime of a memory that was opened with this `agent`. */
  runtime: Runtime;
  folder: NoteFolder;
}

/** Opens the subagents' folders that a report on the whole project covers. One that may not be used is left out. */
export async function openSubagentFolders(project: Runtime, workspace: Workspace): Promise<SubagentMemory[]> {
  if (!usesProjectFolder(project) || project.scope === "global" || !workspace.autoMemory.enabled) return [];
  const opened: SubagentMemory[] = [];
  for (const { name } of listAgentsWithNotes(workspace)) {
    const runtime = { ...project, options: { ...project.options, agent: name } };
    try {
      opened.push({ name, runtime, folder: await openFolder(runtime, workspace) });
    } catch (error) {
      if (!isNotesRefusal(error) && errorCode(error) !== "forbidden") throw error;
    }
  }
  return opened;
}
