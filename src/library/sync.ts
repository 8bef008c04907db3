import type { RemoteCopies } from "../sync/leave.ts";
import type { Synced } from "../sync/report.ts";
import type { SyncStatus } from "../sync/status.ts";
import type { SyncOptions } from "../sync/sync.ts";
import { CarryoverError, causeOf } from "../system/errors.ts";
import { statOf } from "../system/files.ts";
import type { RelinkSync } from "../upkeep/relink/relink.ts";
import { requirePerson } from "../workspace/agent-mark.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { diskOf, notebookOf, unmixedNotebookOf } from "./notebooks.ts";
import { recallApi } from "./recall.ts";
import type { Runtime } from "./runtime.ts";

export type { RelatedBranch } from "../sync/identity.ts";
export type { RemoteCopies, Synced, SyncOptions, SyncStatus };

export interface SyncFailure {
  project: string;
  error: string;
}

const links = () => import("../sync/link.ts");

/** For the hooks: starts a short detached sync if the project has `--auto` on. If not, it costs one look at the disk. */
export async function startAutoSync(workspace: Workspace): Promise<boolean> {
  if (!workspace.autoMemory.enabled || !(await links()).readLink(workspace, workspace.root)?.auto) return false;
  (await import("../sync/detach.ts")).startDetached(workspace);
  return true;
}

/** For `purge`, before it deletes the notes: stops the sync of the project at `root`. Null if it had none. */
export async function stopSync(
  workspace: Workspace,
  root: string,
  { dryRun = false } = {},
): Promise<RemoteCopies | null> {
  return (await import("../sync/leave.ts")).stop(workspace, root, dryRun);
}

/** For `forget --forever`, after it has erased the notes at `paths`. The next sync deletes them on other machines too. */
export async function eraseFromSync(workspace: Workspace, paths: string[]): Promise<RemoteCopies[]> {
  return (await import("../sync/leave.ts")).erase(workspace, paths);
}

/** For `undo`: moves a sync back with a relink that was undone, and forward again with one that was redone. */
export async function followRelinks(workspace: Workspace): Promise<void> {
  return (await import("../sync/relink.ts")).followRelinks(workspace);
}

/** For `relink`: the means to bring a sync over to `workspace`. */
export async function syncForRelink(workspace: Workspace): Promise<RelinkSync> {
  const [{ readLink }, { prepareRelink }] = [await links(), await import("../sync/relink.ts")];
  return {
    isSynced: (from) => readLink(workspace, from) !== undefined,
    prepare: (from, dir, movedNotes) => prepareRelink(workspace, from, { root: workspace.root, dir }, movedNotes),
    follow: () => followRelinks(workspace),
  };
}

/** The notes that `review` left in the shared folder `dir` as another project's, when it separated this project. */
async function othersNotesIn(runtime: Runtime, workspace: Workspace, dir: string): Promise<string[]> {
  const { examineFolder } = await import("../upkeep/sharing/authors.ts");
  const { dir: shared, authors, separated } = await examineFolder(workspace, await diskOf(runtime, workspace));
  if (shared !== dir || !separated.includes(workspace.root)) return [];
  return [...authors].flatMap(([file, { project, proven }]) => (proven && project !== workspace.root ? file : []));
}

async function syncIn(runtime: Runtime, workspace: Workspace, options: SyncOptions): Promise<Synced> {
  if (runtime.options.store || runtime.options.agent !== undefined) {
    throw new CarryoverError("bad-input", "Only a project's own memory folder is synced.", {
      hint: "Open the memory with no store and no agent.",
    });
  }
  const folders = {
    open: () => unmixedNotebookOf(runtime, "sync", workspace),
    othersNotesIn: (dir: string) => othersNotesIn(runtime, workspace, dir),
  };
  return (await import("../sync/sync.ts")).sync(workspace, folders, options);
}

export const syncApi = (runtime: Runtime) => ({
  /** Merges this project's notes with those on its git remote, in both directions. */
  sync: async (options: SyncOptions = {}): Promise<Synced> => syncIn(runtime, runtime.workspace(), options),

  /** Syncs the projects at `roots`, or else each one that is synced and still there. One failure does not stop the rest. */
  async syncProjects(options: Omit<SyncOptions, "name"> = {}, roots?: string[]): Promise<(Synced | SyncFailure)[]> {
    const workspace = runtime.workspace();
    const { checkedRemote } = await import("../sync/address.ts");
    const remote =
      options.remote === undefined ? undefined : checkedRemote(options.remote, workspace.cwd, workspace.home);
    const results: (Synced | SyncFailure)[] = [];
    for (const project of roots ?? (await links()).readLinks(workspace).map(({ root }) => root)) {
      const there = workspaceAt(workspace, project);
      if (there.root !== project || !statOf(project)) {
        results.push({
          project,
          error: "The project is no longer there. See `carryover relink` and `carryover purge`.",
        });
      } else {
        results.push(
          await syncIn(runtime, there, { ...options, remote }).catch((error) => ({ project, error: causeOf(error) })),
        );
      }
    }
    return results;
  },

  /** The remotes that this machine's projects have synced with. An `address` may hold a password: show the `label`. */
  async syncRemotes(): Promise<{ address: string; label: string }[]> {
    const { shown } = await import("../sync/address.ts");
    const proven = (await links()).readLinks(runtime.workspace()).filter(({ lastSuccess }) => lastSuccess);
    const addresses = new Set(proven.map(({ remote }) => remote));
    return [...addresses].map((address) => ({ address, label: shown(address) }));
  },

  /** The roots of the projects on this machine that are not synced, and whose notes `remote` has. */
  async syncOffers(remote: string, options: Pick<SyncOptions, "background" | "prompt"> = {}): Promise<string[]> {
    const workspace = runtime.workspace();
    requirePerson(workspace.env, "sync REMOTE --all-projects");
    const address = (await import("../sync/address.ts")).checkedRemote(remote, workspace.cwd, workspace.home);
    const roots = (await recallApi(runtime).projects()).flatMap(({ root }) => root ?? []);
    return (await import("../sync/offers.ts")).matchingProjects(
      workspace,
      address,
      [workspace.root, ...roots],
      options,
    );
  },

  /** Starts a short detached sync if this project has `auto` on, as the hooks do. Returns whether it did. */
  autoSync: (): Promise<boolean> => startAutoSync(runtime.workspace()),

  /** How this project's sync stands, from the disk alone. Null if it has none. */
  async syncStatus(): Promise<SyncStatus | null> {
    const workspace = runtime.workspace();
    const { inFolder, readLink } = await links();
    const link = readLink(workspace, workspace.root);
    if (!link) return null;
    // The status is shown even where the notes may not be used, as when memory is off.
    const { dir } =
      runtime.options.store || runtime.options.agent !== undefined ? link : await notebookOf(runtime).catch(() => link);
    return (await import("../sync/status.ts")).statusOf(inFolder(link, dir));
  },

  /** Stops this project's sync. Its notes stay, here and on the remote. */
  async stopSync(options: { dryRun?: boolean } = {}): Promise<RemoteCopies | null> {
    const workspace = runtime.workspace();
    return stopSync(workspace, workspace.root, options);
  },
});
