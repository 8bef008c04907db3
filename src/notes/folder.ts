import path from "node:path";
import type { Change, Plan, Store, Transaction } from "../changes/store.ts";
import { resolveWriteTarget } from "../changes/write-target.ts";
import { CarryoverError } from "../system/errors.ts";
import { listFolder } from "../system/files.ts";
import { isInside, realPath, relativePosix } from "../system/paths.ts";
import { ownMemoryDir, usesOwnMemoryDir } from "../workspace/auto-memory.ts";
import { isRepositoryScope } from "../workspace/settings.ts";
import { findForeignMemoryDir } from "../workspace/slug-collisions.ts";
import { isTrusted, isUntrustedMemory, requireInProject, untrustedError } from "../workspace/trust.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { indexPath, isNoteFile } from "./names.ts";
import { isStoreFolder } from "./store-folder.ts";

/** One memory folder, in the store that holds it. */
export interface NoteFolder {
  store: Store;
  dir: string;
  /** Whose notes these are: the project's, or one subagent's. */
  scope: "project" | "agent";
  /** Who the history says made the changes. */
  actor: string;
  /** Who will see what is saved here, in words. */
  seenBy: string;
  /** The root of the project whose notes these are. An agent's folder and a store of the caller's have none. */
  project?: string;
  /** Runs under the lock before each plan is applied, and may refuse it. */
  beforeApply?: BeforeApply;
  /** The repository chose this folder and is not trusted. Such a folder is only reported, and never written to. */
  untrusted?: boolean;
}

export type BeforeApply = (transaction: Transaction, plan: Plan, change?: Change) => Promise<void>;

/** A transaction whose changes to these folders are recorded as `project`'s. */
export const recordAsProject = (
  inner: Transaction,
  project: string,
  folders: string[],
  before?: BeforeApply,
): Transaction => ({
  ...inner,
  async apply(plan, change) {
    await before?.(inner, plan, change);
    const files = change?.files.map((diff) => (folders.includes(diff.folder) ? { ...diff, project } : diff)) ?? [];
    return inner.apply(plan, change && { ...change, files });
  },
});

/** `notebook`, ready to write into the folder of `target`. A change that spans two projects needs this for the second. */
export function withWriteAccessTo(notebook: NoteFolder, { project, dir, beforeApply }: NoteFolder): NoteFolder {
  const { store } = notebook;
  if (!project) return notebook;
  const write: Store["write"] = (work, options) =>
    store.write((transaction) => work(recordAsProject(transaction, project, [dir], beforeApply)), options);
  return { ...notebook, store: { ...store, write } };
}

/** A folder with notes stays in use even without the setting, which `git clean` deletes. */
export function ownFolderHasNotes(workspace: Workspace): boolean {
  const dir = ownMemoryDir(workspace, workspace.root);
  return listFolder(dir).some((entry) => entry.isDirectory() || isNoteFile(dir, path.join(dir, entry.name)));
}

type Place = Pick<NoteFolder, "dir" | "scope" | "seenBy">;

async function agentFolder(workspace: Workspace, name: string): Promise<Place> {
  const { memory, path: file } = (await import("../workspace/subagents.ts")).findAgent(workspace, name);
  if (!memory) {
    throw new CarryoverError("memory-off", `The agent "${name}" has no memory of its own.`, {
      hint: `Add \`memory: user\`, \`project\` or \`local\` to ${file}.`,
    });
  }
  if (memory.scope !== "user") {
    requireInProject(workspace, memory.dir, resolveWriteTarget(indexPath(memory.dir)));
    // Notes are written unasked, so a repository must not pass off another of its folders as an agent's.
    const ending = (folder: string): string => folder.split(path.sep).slice(-2).join(path.sep);
    const isRedirected = ending(resolveWriteTarget(memory.dir)) !== ending(memory.dir);
    if (isRedirected && !isTrusted(workspace, "outside-files"))
      throw untrustedError(`${memory.dir} links to another folder.`);
  }
  const where = {
    user: "in all your projects",
    project: "in this project, for everyone once it is committed",
    local: "in this project, on this machine",
  };
  return { dir: memory.dir, scope: "agent", seenBy: `the ${name} agent ${where[memory.scope]}` };
}

/** The folder of the project's notes, or of a subagent's. Refuses where memory is off or the folder is not trusted. */
export async function locateNoteFolder(workspace: Workspace, agent?: string): Promise<Place> {
  const { enabled, decidedBy, dir, chosenBy } = workspace.autoMemory;
  if (!enabled) {
    const isLocal = workspace.settings.some((file) => file.path === decidedBy && isRepositoryScope(file.scope));
    throw new CarryoverError("memory-off", `Auto memory is off, by ${decidedBy}.`, {
      hint: `Change that, or run \`carryover on${isLocal ? " --project" : ""}\`.`,
    });
  }
  if (agent !== undefined) return agentFolder(workspace, agent);
  if (isUntrustedMemory(workspace)) {
    const borrowed = findForeignMemoryDir(workspace);
    const advice = borrowed?.owner
      ? ` That is the folder of ${borrowed.owner}. If this project is a copy, remove autoMemoryDirectory from the file.`
      : " If this project has moved, run `carryover relink`.";
    throw untrustedError(`${chosenBy?.path} chooses the memory folder ${dir}.${borrowed ? advice : ""}`);
  }
  const isShared = chosenBy && !usesOwnMemoryDir(workspace);
  return {
    dir,
    scope: "project",
    seenBy: `your agents in ${isShared ? "each project that uses this folder" : "this project"}`,
  };
}

/** Whether `file` lies in the folder, both by its spelling and once links are followed. */
export const staysInside = (dir: string, file: string): boolean =>
  isInside(dir, file) && (isStoreFolder(dir) || isInside(realPath(dir), resolveWriteTarget(file)));

/** The path of `name` in the folder. The name may come from a model, so it never leads out, nor to a hidden file. */
export function resolveInside(dir: string, name: string): string {
  const file = path.resolve(dir, name);
  const isHidden = `/${relativePosix(dir, file)}`.includes("/.");
  if (!name.includes("\0") && !isHidden && staysInside(dir, file)) return file;
  throw new CarryoverError("forbidden", `"${name}" is hidden, or leads out of the memory folder.`, {
    hint: "Name a file inside it.",
  });
}
