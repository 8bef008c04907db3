import { CarryoverError } from "../system/errors.ts";
import type { MovedProject } from "../upkeep/moved-projects.ts";
import type { ProjectSync, Purge, PurgeOptions } from "../upkeep/purge/purge.ts";
import type { Relink, RelinkOptions } from "../upkeep/relink/relink.ts";
import type { Separated, Separation } from "../upkeep/sharing/separate.ts";
import type { Sweep, SweepOptions } from "../upkeep/sweep.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { diskOf, notebookOf, relinkTargetOf, unmixedNotebookOf } from "./notebooks.ts";
import { reach } from "./recall.ts";
import type { Runtime } from "./runtime.ts";
import { stopSync, syncForRelink } from "./sync.ts";

export type { Deleted, Left } from "../upkeep/deletion.ts";
export type { MovedProject, Purge, PurgeOptions, Relink, RelinkOptions, Separated, Separation, Sweep, SweepOptions };

function requireOwnFolder({ options }: Runtime, what: string): void {
  if (options.store === undefined && options.agent === undefined) return;
  throw new CarryoverError("bad-input", `${what} works on a project's own memory folder.`, {
    hint: "Open the memory without `store` and `agent`.",
  });
}

/** The sync of the project at `root`, for `purge` to stop. */
async function syncOf(workspace: Workspace, root: string): Promise<ProjectSync | undefined> {
  const synced = await stopSync(workspace, root, { dryRun: true });
  if (!synced) return undefined;
  const notes = synced.notes.length > 0 ? `, among them ${synced.notes.join(", ")}` : "";
  return {
    copies: [
      {
        path: synced.remote,
        reason: `sync stops, but the branch ${synced.branch} keeps the notes that it was sent${notes}`,
      },
    ],
    stop: () => stopSync(workspace, root),
  };
}

export const upkeepApi = (runtime: Runtime) => ({
  /** Memory folders whose project is gone, and which may have been this project's. */
  async movedProjects(): Promise<MovedProject[]> {
    return (await import("../upkeep/moved-projects.ts")).findMovedProjects(runtime.workspace());
  },

  /** Brings over the notes, history and sessions of the path that this project used to have. */
  async relink(oldPath: string, options: RelinkOptions = {}): Promise<Relink> {
    requireOwnFolder(runtime, "relink");
    const { relink } = await import("../upkeep/relink/relink.ts");
    const [caches, workspace] = await reach(runtime);
    return relink(caches, workspace, await relinkTargetOf(runtime), oldPath, options, await syncForRelink(workspace));
  },

  /** Throws `conflict` if the memory folder may hold another project's notes. Call it before an `action` on all notes. */
  async requireUnmixed(action: string): Promise<void> {
    await unmixedNotebookOf(runtime, action);
  },

  /** What `separate` would move out of a memory folder that another project shares. Null if there is nothing to do. */
  async separation(): Promise<Separation | null> {
    if (runtime.options.store || runtime.options.agent !== undefined) return null;
    return (await import("../upkeep/sharing/separate.ts")).findSeparation(runtime.workspace(), await diskOf(runtime));
  },

  /** Gives this project its own folder, and moves there the notes that it is known to have saved and those in `claim`. */
  async separate({ claim = [] }: { claim?: string[] } = {}): Promise<Separated> {
    requireOwnFolder(runtime, "separate");
    const notebook = { ...(await notebookOf(runtime)), store: await diskOf(runtime) };
    return (await import("../upkeep/sharing/separate.ts")).separate(runtime.workspace(), notebook, claim);
  },

  /** Deletes Claude Code's transcripts and snapshots that are older than `cleanupPeriodDays`, in every project. */
  async sweep(options: SweepOptions = {}): Promise<Sweep> {
    return (await import("../upkeep/sweep.ts")).sweep(...(await reach(runtime)), options);
  },

  /** Deletes a project's notes and sessions, or one session, and all that carryover holds of them. It cannot be undone. */
  async purge(options: PurgeOptions = {}): Promise<Purge> {
    requireOwnFolder(runtime, "purge");
    const [caches, workspace] = await reach(runtime);
    const parts = { caches, store: await diskOf(runtime), syncOf };
    return (await import("../upkeep/purge/purge.ts")).purge(parts, workspace, options);
  },
});
