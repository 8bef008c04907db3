import path from "node:path";
import type { HistoryOptions } from "../notes/history.ts";
import type { RememberOptions } from "../notes/remember.ts";
import type { MemoryToolCommand } from "../notes/tool/commands.ts";
import { CarryoverError } from "../system/errors.ts";
import { statOf } from "../system/files.ts";
import { isInside } from "../system/paths.ts";
import type { Destination } from "../upkeep/instruction-target.ts";
import { requirePerson } from "../workspace/agent-mark.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { historyOf, instructionBookOf, notebookOf, requireDisk, unmixedNotebookOf } from "./notebooks.ts";
import { eraseFromCache } from "./recall.ts";
import { createRuntime, type MemoryOptions, type Runtime } from "./runtime.ts";
import { eraseFromSync, followRelinks } from "./sync.ts";

export type { Change, Store } from "../changes/store.ts";
export type { Copied } from "../notes/copy.ts";
export type { Note, NoteType } from "../notes/format.ts";
export type { Saved } from "../notes/remember.ts";
export type { Destination, HistoryOptions, MemoryToolCommand, RememberOptions };

function workspaceOf(runtime: Runtime, project: string): Workspace {
  const there = workspaceAt(runtime.workspace(), project);
  if (statOf(there.cwd)?.isDirectory()) return there;
  throw new CarryoverError("not-found", `There is no folder ${there.cwd}.`, { hint: "Name the project's folder." });
}

export const notesApi = (runtime: Runtime) => ({
  /** Saves a note and its index line. The same text twice is one note, and only `name` replaces another. */
  async remember(text: string, options?: RememberOptions) {
    return (await import("../notes/remember.ts")).remember(await notebookOf(runtime), text, options);
  },

  /** Every note, newest first. */
  async notes() {
    const { store, dir } = await notebookOf(runtime);
    return (await (await import("../notes/read.ts")).readNotes(store, dir)).map(({ note }) => note);
  },

  /** One note, with its `body` and the whole `text` of its file. */
  async note(name: string) {
    const { store, dir } = await notebookOf(runtime);
    const { note, body, text } = await (await import("../notes/read.ts")).findNote(store, dir, name);
    return { ...note, body, text };
  },

  /** Adds a line to an instruction file. */
  async instruct(text: string, destination: Destination) {
    const { instruct } = await import("../upkeep/instruct.ts");
    return instruct(await instructionBookOf(runtime), runtime.workspace(), text, destination);
  },

  /** The text of a note, of `MEMORY.md` or of an instruction file, to edit and give to `saveText`. */
  async openText(what: string | Destination) {
    if (typeof what !== "string")
      return (await import("../upkeep/instruct.ts")).openInstructions(runtime.workspace(), what);
    const { store, dir } = await notebookOf(runtime);
    return (await import("../notes/edit.ts")).openText(store, dir, what);
  },

  /** Saves a file's whole text. Throws `conflict` if the file is no longer as it was `shown`. */
  async saveText(what: string | Destination, text: string, shown: string) {
    if (typeof what === "string")
      return (await import("../notes/edit.ts")).saveText(await notebookOf(runtime), what, text, shown);
    const { saveInstructions } = await import("../upkeep/instruct.ts");
    return saveInstructions(await instructionBookOf(runtime), runtime.workspace(), what, text, shown);
  },

  /** Removes notes and their index lines. */
  async forget(names: string | string[]) {
    return (await import("../notes/forget.ts")).forget(await notebookOf(runtime), [names].flat());
  },

  /** Forgets notes, and leaves no copy in the history or the cache. `past` adds all that were forgotten earlier. `copies` stay on a sync remote. */
  async erase(names: string | string[], { past = false } = {}) {
    requirePerson(runtime.options.env, "forget --forever");
    const { forgetForever, pathsToErase } = await import("../notes/forget.ts");
    const notebook = past ? await unmixedNotebookOf(runtime, "forget --all") : await notebookOf(runtime);
    const paths = await pathsToErase(notebook.store, notebook.dir, [names].flat(), past);
    // Once the history is erased, a run that was killed could not find the notes again, so their other copies go first.
    await eraseFromCache(runtime, paths);
    await eraseFromSync(runtime.workspace(), paths);
    const { notes, erased, mentions } = await forgetForever(notebook, paths);
    await eraseFromCache(runtime, erased);
    return { notes, mentions, copies: await eraseFromSync(runtime.workspace(), erased) };
  },

  /** Moves a note into an instruction file, as one change. */
  async promote(name: string, destination: Destination) {
    requireDisk(runtime);
    if (runtime.options.store) {
      throw new CarryoverError("bad-input", "One change cannot cover both this store and files on disk.", {
        hint: "Call instruct, and then forget.",
      });
    }
    return (await import("../upkeep/instruct.ts")).promote(
      await notebookOf(runtime),
      runtime.workspace(),
      name,
      destination,
    );
  },

  /** Moves notes to the project that the folder `project` lies in. */
  async move(names: string | string[], project: string) {
    requireDisk(runtime);
    const there = workspaceOf(runtime, project);
    const [from, to] = [await notebookOf(runtime), await notebookOf(runtime, there)];
    const [{ move }, { writingTo }] = await Promise.all([import("../notes/move.ts"), import("../notes/folder.ts")]);
    return { ...(await move(writingTo(from, to), [names].flat(), to.dir)), project: there.root };
  },

  /** Copies the notes, index and history into an empty memory: that of a `store`, or else of the project at `cwd`. */
  async copyTo(target: Pick<MemoryOptions, "store" | "agent" | "cwd" | "env"> = {}) {
    const { store, agent, cwd = runtime.options.cwd, env = runtime.options.env } = target;
    const place = store?.offDisk ? cwd : workspaceOf(runtime, path.resolve(cwd)).cwd;
    const other = createRuntime({ ...runtime.options, store, agent, env, cwd: place });
    try {
      return await (await import("../notes/copy.ts")).copy(
        await unmixedNotebookOf(runtime, "copyTo"),
        await notebookOf(other),
      );
    } finally {
      await other.close();
    }
  },

  /** Who changed what, newest first, including what was changed outside carryover. */
  async history(options: HistoryOptions = {}) {
    const {
      notebook: { store, dir },
      closed,
    } = await historyOf(runtime);
    if (!closed) return (await import("../notes/history.ts")).readHistory(store, dir, options);
    const open = (await store.history(dir, {})).filter(
      ({ files }) => !files.some((diff) => isInside(diff.folder, diff.path)),
    );
    if (open.length === 0 || options.name !== undefined) throw closed;
    return open.slice(0, options.limit);
  },

  /** The change that `undo` would take back. It writes nothing. */
  async changeToUndo(id?: string) {
    const { notebook, closed } = await historyOf(runtime);
    return (await import("../notes/undo.ts")).changeToUndo(notebook, id, closed);
  },

  /** Takes back the change with this id, or else this actor's last one that is no sync or fold. Refuses to lose a later edit. */
  async undo(id?: string) {
    const { notebook, closed } = await historyOf(runtime);
    const undone = await (await import("../notes/undo.ts")).undo(notebook, id, closed);
    if (!runtime.options.store) await followRelinks(runtime.workspace());
    return undone;
  },

  /** Records what others changed, and folds an index that they filled. It never waits: it gives undefined if it would have to. */
  async tend({ fold = true } = {}) {
    return (await import("../notes/tend.ts")).tend(await notebookOf(runtime), fold);
  },

  /** Runs one command of Anthropic's memory tool and returns its answer. An error's message is meant for the model too. */
  async memoryTool(command: MemoryToolCommand) {
    return (await import("../notes/tool/run.ts")).runMemoryTool(await notebookOf(runtime), command);
  },
});
