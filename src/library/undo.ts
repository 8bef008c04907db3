// Each memory folder has its own history. Without a scope, `undo` also covers the global notes.
import { withWriteAccessTo } from "../notes/folder.ts";
import { changeToUndo as findChange, type UndoTarget, undo as undoChange } from "../notes/undo.ts";
import { errorCode } from "../system/errors.ts";
import { openGlobalFolder, openHistory, usesProjectFolder } from "./note-folders.ts";
import type { Runtime } from "./runtime.ts";

function ignoreMissing(error: unknown): undefined {
  if (!["not-found", "untrusted"].includes(errorCode(error) ?? "")) throw error;
}

/** Opens the history that has the change `id`, or else the latest change that this actor made from this project. */
async function openHistoryOf(runtime: Runtime, id?: string): Promise<[UndoTarget, notesError?: Error]> {
  const [own, notesError] = await openHistory(runtime);
  const workspace = runtime.workspace();
  if (runtime.scope === "global" || !usesProjectFolder(runtime) || !workspace.autoMemory.enabled)
    return [own, notesError];
  const global = { ...(await openGlobalFolder(runtime, workspace)), madeIn: id ? undefined : workspace.root };
  const there = runtime.scope ? undefined : await findChange(global, id).catch(ignoreMissing);
  const here = there && (await findChange(own, id, notesError).catch(ignoreMissing));
  // A move is in both histories. It is undone as the project's change, which checks that its notes may be used.
  const isOwn = !there || there.files.some(({ folder }) => folder === own.dir) || (here && here.at >= there.at);
  return isOwn ? [withWriteAccessTo(own, global), notesError] : [global];
}

export async function changeToUndo(runtime: Runtime, id?: string) {
  const [history, notesError] = await openHistoryOf(runtime, id);
  return findChange(history, id, notesError);
}

export async function undo(runtime: Runtime, id?: string) {
  const [history, notesError] = await openHistoryOf(runtime, id);
  const undone = await undoChange(history, id, notesError);
  if (runtime.options.store) return undone;
  await (await import("../sync/relink.ts")).followRelinks(runtime.workspace());
  if (["review", "undo"].includes(undone.undone.action))
    await (await import("../review/decided.ts")).followUndo(runtime.workspace(), undone.undone.id, undone.change.id);
  return undone;
}
