// Moves a project's notes out of a memory folder that it shares with another project.
import { type CommitOptions, commitInTransaction } from "../../changes/commit.ts";
import { Draft } from "../../changes/draft.ts";
import type { Plan, StoreReader } from "../../changes/store.ts";
import { appendLines } from "../../markdown/lines.ts";
import { type NoteFolder, recordAsProject } from "../../notes/folder.ts";
import { draftMove } from "../../notes/move.ts";
import { indexPath, noteName } from "../../notes/names.ts";
import { readNoteAt } from "../../notes/read.ts";
import { CarryoverError } from "../../system/errors.ts";
import { ownMemoryDir, usesOwnMemoryDir } from "../../workspace/auto-memory.ts";
import { localSettingsPath } from "../../workspace/settings.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { findNoteOwners } from "./authors.ts";
import { draftSettingPreparation, hasLeftDefaultFolder, prepareFolderSetting } from "./own-folder.ts";

interface SharedNote {
  name: string;
  path: string;
}

export interface Separation {
  /** `from` is the shared folder, and `to` is this project's own. */
  from: string;
  to: string;
  /** The other projects that use the shared folder. */
  others: string[];
  /** The project already uses its own folder, so only notes are left to move. */
  isApart: boolean;
  /** Notes that this project is known to have saved. They always move. */
  own: SharedNote[];
  /** Notes whose owner is not proven; `probably` is the likeliest project. They move only if the user claims them. */
  unknown: (SharedNote & { probably?: string })[];
}

export interface Separated {
  dir: string;
  /** The names that the moved notes had. */
  notes: string[];
  /** The id of the change in the history. */
  change?: string;
}

/** Describes what `separate` would move, or returns null if there is nothing to separate. It writes nothing. */
export async function findSeparation(workspace: Workspace, store: StoreReader): Promise<Separation | null> {
  const { root, autoMemory } = workspace;
  if (!autoMemory.enabled || (autoMemory.chosenBy && !usesOwnMemoryDir(workspace))) return null;
  const { dir, state, others, authors, separated } = await findNoteOwners(workspace, store);
  const isApart = hasLeftDefaultFolder(workspace);
  const result: Separation = { from: dir, to: ownMemoryDir(workspace, root), others, isApart, own: [], unknown: [] };
  for (const [path, { project, proven }] of authors) {
    const note = { name: noteName(dir, path), path };
    // Even if this project created the index, another project's agent may have added to it.
    if (!proven || (project === root && path === indexPath(dir))) result.unknown.push({ ...note, probably: project });
    else if (project === root) result.own.push(note);
  }
  const hasLeftovers = result.own.length > 0 || (separated.includes(root) && result.unknown.length > 0);
  return (isApart ? hasLeftovers : state !== "own") ? result : null;
}

/** Selects the project's own notes and the `claimed` ones. */
async function selectMoving(workspace: Workspace, store: StoreReader, claimed: string[]) {
  const separation = await findSeparation(workspace, store);
  if (!separation) throw new CarryoverError("not-found", "This project has no notes in a shared memory folder.");
  const { from, to, own, unknown } = separation;
  const toClaim = new Set(claimed);
  const moving = [...own, ...unknown].filter(({ name }, i) => toClaim.delete(name) || i < own.length);
  if (toClaim.size > 0) {
    throw new CarryoverError("not-found", `${from} has no note "${[...toClaim][0]}" that this project can claim.`, {
      hint: "See `carryover review`.",
    });
  }
  return { from, to, moving };
}

async function draftMoving(draft: Draft, from: string, to: string, moving: SharedNote[]): Promise<void> {
  const read = await Promise.all(moving.map(({ path }) => readNoteAt(draft.store, from, path)));
  const notes = read.flatMap((note) => note ?? []);
  if (notes.length > 0) await draftMove(draft, from, to, notes);
  if (!moving.some(({ path }) => path === indexPath(from))) return;
  const [text, existing] = [await draft.read(indexPath(from)), await draft.read(indexPath(to))];
  await draft.write(indexPath(to), existing ? appendLines(existing, text?.trim() ?? "") : text);
  await draft.write(indexPath(from), null);
}

/**
 * Lists what `separate` would change, for display only. As in the history, the settings file starts from its prepared
 * text, so that its diff contains no other setting.
 */
export async function previewSeparation(workspace: Workspace, store: StoreReader, claimed: string[]): Promise<Plan> {
  const { from, to, moving } = await selectMoving(workspace, store, claimed);
  const [draft, file] = [new Draft(store), localSettingsPath(workspace.root)];
  const settings = usesOwnMemoryDir(workspace) ? undefined : await draftSettingPreparation(draft, workspace);
  const prepared = settings ? await draft.read(file) : null;
  if (settings) await draft.write(file, settings);
  await draftMoving(draft, from, to, moving);
  return draft.plan().map((change) => (change.path === file ? { ...change, before: prepared } : change));
}

/** Gives the project its own folder and moves its notes and the `claimed` ones there, as one change. */
export function separate(workspace: Workspace, { store, actor }: NoteFolder, claimed: string[]): Promise<Separated> {
  return store.write(async (transaction) => {
    const { from, to, moving } = await selectMoving(workspace, transaction, claimed);
    const settings = usesOwnMemoryDir(workspace) ? undefined : await prepareFolderSetting(transaction, workspace);
    const recording = recordAsProject(transaction, workspace.root, [from, to]);
    const options: CommitOptions = { folders: [from, to], actor, action: "move" };
    const { change } = await commitInTransaction(recording, options, async (draft) => {
      if (settings) await draft.write(localSettingsPath(workspace.root), settings);
      await draftMoving(draft, from, to, moving);
    });
    return { dir: to, notes: moving.map(({ name }) => name), change: change?.id };
  });
}
