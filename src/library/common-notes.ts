// Supplies `review` with the notes that could be global. That takes the list of projects, and sync's test for clones.

import type { NoteDocument } from "../doctor/document.ts";
import { readFolder } from "../doctor/read-folder.ts";
import { installedHosts } from "../install/record.ts";
import type { FactCache } from "../notes/facts/cache.ts";
import {
  groupCommonNotes,
  mayBePersonal,
  type NoteOwner,
  type OwnedNote,
  resemblesAnyOf,
  selectPersonalNotes,
} from "../review/common-notes.ts";
import type { QueuedItem } from "../review/item.ts";
import { globalItem } from "../review/make-global.ts";
import { deriveBranchNames } from "../sync/branch-name.ts";
import { readStates } from "../sync/state.ts";
import { cachedByText, groupBy } from "../system/collections.ts";
import { tryOrUndefined } from "../system/errors.ts";
import { storedPath } from "../system/spelling.ts";
import { findProjects } from "../transcripts/projects.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { diskStore, openGlobalFolder, openUnsharedFolder } from "./note-folders.ts";
import { inScope, type Runtime } from "./runtime.ts";
import { openCaches } from "./search.ts";

const NO_HOOKS = "No agent will see it until you run `carryover install`.";
const NOT_SYNCED = "Your other machines will get it only through `carryover sync REMOTE --global`.";

/** Lists the projects whose notes may be used, and whose memory folder is theirs alone. */
async function listOwners(runtime: Runtime, globalDir: string) {
  const projects = await findProjects(...(await openCaches(runtime)));
  const byFolder = groupBy(projects, ({ memoryDir }) => storedPath(memoryDir));
  byFolder.delete(storedPath(globalDir));
  return [...byFolder.values()].flatMap(([only, other]) =>
    only?.root && only.exists && only.memoryOn && !other ? { root: only.root, dir: only.memoryDir } : [],
  );
}

/** Returns a test of whether some notes are from more than one repository. Clones share an origin or a first commit. */
function createRepositoryTest(workspace: Workspace): (notes: OwnedNote[]) => boolean {
  const namesOf = cachedByText((root) => tryOrUndefined(() => deriveBranchNames(workspaceAt(workspace, root))));
  return (notes) => {
    const [first = "", ...others] = new Set(notes.flatMap(({ owner }) => owner.root ?? []));
    return others.some((root) => namesOf(root)?.every((name) => !namesOf(first)?.includes(name)));
  };
}

/** With a `project`, this finds only the items that involve one of its notes, which is faster. */
export async function findGlobalItems(
  runtime: Runtime,
  workspace: Workspace,
  project?: { dir: string; notes: NoteDocument[] },
): Promise<QueuedItem[]> {
  const [store, global] = [await diskStore(runtime, workspace), await openGlobalFolder(runtime, workspace)];
  const own = project ? selectPersonalNotes(project.notes, { root: workspace.root, dir: project.dir }) : [];
  const owners = project && own.length === 0 ? [] : await listOwners(runtime, global.dir);
  if (owners.length < 2) return [];
  const isSimilar = project ? resemblesAnyOf(own) : () => true;
  const caches: (FactCache | undefined)[] = [];
  // An unreadable note is left out here, and `doctor` reports it in its project.
  async function readPersonalNotes(owner: NoteOwner): Promise<OwnedNote[]> {
    const options = { dataDir: workspace.dataDir, isWanted: owner.root ? mayBePersonal : undefined };
    const { notes, facts } = await readFolder(owner.root ? store : global.store, owner.dir, options);
    caches.push(facts);
    return selectPersonalNotes(notes, owner).filter(isSimilar);
  }
  const notes = await readPersonalNotes({ dir: global.dir });
  for (const owner of owners) {
    const found = owner.dir === project?.dir ? own : await readPersonalNotes(owner);
    if (found.length === 0) continue;
    const opening = openUnsharedFolder(inScope(runtime), "review", workspaceAt(workspace, owner.root));
    if ((await opening.catch(() => undefined))?.dir === owner.dir) notes.push(...found);
  }
  const synced = new Set<unknown>(readStates(workspace, { skipDamaged: true }).map(({ root }) => root));
  const hooksWarning = installedHosts(workspace).length === 0 ? [NO_HOOKS] : [];
  const groups = new Set(notes.map(({ owner }) => owner.dir)).size > 1 ? groupCommonNotes(notes) : [];
  for (const facts of caches) facts?.save();
  return groups
    .filter((group) => !project || group.some((note) => own.includes(note)))
    .filter(createRepositoryTest(workspace))
    .map((group) => {
      const isSynced = group.some(({ owner }) => synced.has(owner.root));
      return globalItem(group, isSynced ? [...hooksWarning, NOT_SYNCED] : hooksWarning);
    });
}
