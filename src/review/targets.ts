// Opens the memory folders that approved items change, besides this project's.
import type { StoreReader } from "../changes/store.ts";
import { type NoteFolder, withWriteAccessTo } from "../notes/folder.ts";
import { CarryoverError } from "../system/errors.ts";
import { storedPath } from "../system/spelling.ts";
import type { OwnedNote } from "./common-notes.ts";
import type { QueuedItem } from "./item.ts";

/** The operations that a decision may need outside this project's notes. */
export interface ReviewActions {
  openProjectFolder(project: string): Promise<NoteFolder>;
  openGlobalFolder(): Promise<NoteFolder>;
  /** Unlike a project's own store, this hides nothing of a folder that it shares with another project. */
  openDiskStore(): Promise<StoreReader>;
  separate(claimed: string[]): Promise<{ change?: string }>;
  eraseSession(id: string): Promise<unknown>;
  keepSession(id: string): Promise<unknown>;
}

async function openMoveTargets(actions: ReviewActions, from: string, approved: QueuedItem[]) {
  const moveTargets = new Map<string, NoteFolder>();
  for (const project of new Set(approved.flatMap(({ project }) => project ?? []))) {
    const target = await actions.openProjectFolder(project);
    if (storedPath(target.dir) === storedPath(from))
      throw new CarryoverError("bad-input", `${project} uses this same memory folder.`, { hint: "Reject that move." });
    moveTargets.set(project, target);
  }
  return moveTargets;
}

/** Opens the global folder and the folder of each project that loses a note to it. */
async function openGlobalTargets(actions: ReviewActions, approved: QueuedItem[]): Promise<NoteFolder[]> {
  const notes = approved.flatMap(({ item, notes }) => (item.kind === "global" ? (notes as OwnedNote[]) : []));
  if (notes.length === 0) return [];
  const paths = new Set(notes.map(({ path }) => path));
  const other = approved.find(({ item, notes }) => item.kind !== "global" && notes.some(({ path }) => paths.has(path)));
  if (other)
    throw new CarryoverError("bad-input", `Item ${other.item.id} is about a note that would become global.`, {
      hint: "Approve only one of them.",
    });
  const roots = new Set(notes.flatMap(({ owner }) => owner.root ?? []));
  return Promise.all([actions.openGlobalFolder(), ...[...roots].map((root) => actions.openProjectFolder(root))]);
}

/**
 * Opens every folder that the approved items change, and a store that covers them all. `moveDirs` has the folder of
 * each project that notes move to.
 */
export async function openTargets(actions: ReviewActions, folder: NoteFolder, approved: QueuedItem[]) {
  const { dir } = folder;
  const moveTargets = await openMoveTargets(actions, dir, approved);
  const opened = [...moveTargets.values(), ...(await openGlobalTargets(actions, approved))];
  const others = new Map(opened.flatMap((other) => (other.dir === dir ? [] : [[other.dir, other] as const])));
  return {
    store: [...others.values()].reduce(withWriteAccessTo, folder).store,
    folders: [dir, ...others.keys()] satisfies [string, ...string[]],
    moveDirs: new Map([...moveTargets].map(([project, target]) => [project, target.dir])),
  };
}
