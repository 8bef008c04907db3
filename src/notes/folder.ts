import path from "node:path";
import type { Change, Plan, Store, Transaction } from "../changes/store.ts";
import { CarryoverError } from "../system/errors.ts";
import { listFolder } from "../system/files.ts";
import { ownMemoryDir, usesOwnMemoryDir } from "../workspace/auto-memory.ts";
import { isRepositoryScope } from "../workspace/settings.ts";
import { findForeignMemoryDir } from "../workspace/slug-collisions.ts";
import { isUntrustedMemory, untrustedError } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { NoteScope } from "./format.ts";
import { refuseRedirectedWrite, withoutNestedFolders } from "./global-folder.ts";
import { isNoteFile } from "./names.ts";

/** A memory folder, with its store and its scope. */
export interface NoteFolder {
  store: Store;
  dir: string;
  /** A "host" folder is one in which a host saves notes of its own. It is only read. */
  scope: NoteScope;
  /** For a host's folder: what comes before each note's name, and whether the calling host has loaded a note itself. */
  namePrefix?: string;
  isLoaded?: ((file: string) => boolean) | undefined;
  /** The writer that the history records for each change. */
  actor: string;
  /** Describes to the user who will see the notes saved here. */
  seenBy: string;
  /** The project's root. It is undefined for an agent's folder and for a store that the caller supplied. */
  project?: string;
  /** For the global folder: where its changes come from. */
  origin?: Pick<Change, "project" | "host">;
  /** Runs under the lock before each plan is applied, and may refuse it. */
  beforeApply?: BeforeApply;
  /** The repository chose this folder and is not trusted. Such a folder is only reported, and never written to. */
  untrusted?: boolean;
}

export type BeforeApply = (transaction: Transaction, plan: Plan, change?: Change) => Promise<void>;

/** Wraps a transaction so that its changes to `folders` are recorded as made by `project`. */
export const recordAsProject = (
  inner: Transaction,
  project: string,
  folders: string[],
  before?: BeforeApply,
  origin?: NoteFolder["origin"],
): Transaction => ({
  ...inner,
  async apply(plan, change) {
    await before?.(inner, plan, change);
    const files = change?.files.map((diff) => (folders.includes(diff.folder) ? { ...diff, project } : diff)) ?? [];
    const isAffected = files.some((diff) => folders.includes(diff.folder));
    return inner.apply(plan, change && { ...change, ...(isAffected && origin), files });
  },
});

/** Lets `folder` write into the `target` folder. Those writes run its `beforeApply` and are recorded as its own. */
export function withWriteAccessTo(folder: NoteFolder, target: NoteFolder): NoteFolder {
  const { project, dir, scope, beforeApply, origin } = target;
  const store = scope === "global" ? withoutNestedFolders(folder.store, dir) : folder.store;
  if (!project) return folder;
  const write: Store["write"] = (work, options) =>
    store.write((transaction) => work(recordAsProject(transaction, project, [dir], beforeApply, origin)), options);
  return { ...folder, store: { ...store, write } };
}

/** A project's own folder stays in use while it has notes, even if `git clean` deleted the setting for it. */
export function ownFolderHasNotes(workspace: Workspace): boolean {
  const dir = ownMemoryDir(workspace, workspace.root);
  return listFolder(dir).some((entry) => entry.isDirectory() || isNoteFile(dir, path.join(dir, entry.name)));
}

type Location = Pick<NoteFolder, "dir" | "scope" | "seenBy" | "beforeApply">;

export function requireAutoMemory({ autoMemory: { enabled, decidedBy }, settings }: Workspace): void {
  if (enabled) return;
  const isLocal = settings.some((file) => file.path === decidedBy && isRepositoryScope(file.scope));
  throw new CarryoverError("memory-off", `Auto memory is off because of ${decidedBy}.`, {
    hint: `Change that, or run \`carryover on${isLocal ? " --project" : ""}\`.`,
    plain: isLocal ? { hint: "Change that to switch it on." } : {},
  });
}

/** Finds the project's or a subagent's memory folder. Throws if memory is off or the folder is not trusted. */
export async function locateNoteFolder(workspace: Workspace, agent?: string): Promise<Location> {
  requireAutoMemory(workspace);
  const { dir, chosenBy } = workspace.autoMemory;
  if (agent !== undefined) return (await import("./agent-folder.ts")).locateAgentFolder(workspace, agent);
  if (isUntrustedMemory(workspace)) {
    const foreign = findForeignMemoryDir(workspace);
    const advice = foreign?.owner
      ? ` That is the folder of ${foreign.owner}. If this project is a copy, remove autoMemoryDirectory from the file.`
      : " If this project has moved, run `carryover relink`.";
    throw untrustedError(`${chosenBy?.path} chooses the memory folder ${dir}.${foreign ? advice : ""}`);
  }
  const isShared = chosenBy && !usesOwnMemoryDir(workspace);
  return {
    dir,
    scope: "project",
    seenBy: `your agents in ${isShared ? "each project that uses this folder" : "this project"}`,
    ...(chosenBy?.scope === "project" && {
      beforeApply: async (_, plan) => refuseRedirectedWrite(workspace, chosenBy.path, dir, plan),
    }),
  };
}
