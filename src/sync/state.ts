// A project's sync state: its remote, its branch and what was last synced. The state contains only fingerprints of
// notes, never their names or texts.
import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import { tryOrUndefined } from "../system/errors.ts";
import { listFolder } from "../system/files.ts";
import { type DataFile, readData, serializeData } from "../workspace/data-folder.ts";
import type { MachinePaths } from "../workspace/machine-paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { SyncedCommit } from "./synced-commit.ts";

export interface SyncState {
  /** The project's root, or the `globalKey`. */
  root: string;
  /** The memory folder that `base` (the last synced commit) and `pushing` describe. */
  dir: string;
  /** The project's previous memory folder. It is cleared once a sync has merged into `dir`. */
  formerDir?: string;
  remote: string;
  /** Candidate branch names, best first. The first sync picks one. */
  names: string[];
  /** The branch name is final, even if nothing has been sent yet. */
  isNamed?: boolean;
  auto: boolean; // Hooks start a sync in the background.
  base?: SyncedCommit;
  /** A commit whose push was started. Only the remote can tell whether it arrived. */
  pushing?: SyncedCommit;
  /** The `fileKey` of each note that may be in the remote's history. */
  sent: string[];
  /** The keys of notes erased since the last sync. Erasing clears the history, so only this shows it was on purpose. */
  erased: string[];
  /** The keys of files that got this machine's text in a conflict, until a sync in the foreground has said so. */
  conflicts?: string[];
  lastSuccess?: string;
  /** When the last sync started, if it sent everything. A file that is older than this still matches `base`. */
  cleanAtMs?: number;
  failure?: { at: string; message: string };
  /** The version of the secret detection rules that found no secret in `base`. */
  secretFreeBy?: number;
  /** The project that this state moves to once the file `marker` exists. */
  relinkTo?: { root: string; dir: string; marker: string };
  /** The state before a relink, and whether this project already had its own sync state then. */
  relinkedFrom?: { link: SyncState; wasSynced: boolean };
}

export type DataFolder = Pick<MachinePaths, "dataDir">;

export const SYNC_FOLDER = "sync";

const dataFile = (name: string): DataFile<{ link?: SyncState }> => ({
  name: path.join(SYNC_FOLDER, name),
  version: 1,
  empty: {},
});

/** Takes the place of a project's root for the global notes and instruction files of one config folder. */
export const globalKey = ({ configDir }: Workspace): string => `global:${configDir}`;
export const stateKey = (workspace: Workspace, options?: { scope?: string }): string =>
  options?.scope === "global" ? globalKey(workspace) : workspace.root;
export const isGlobalKey = (root: string): boolean => root.startsWith("global:");

/** No project's name can start with an underscore, so no version of carryover takes this branch for a project's. */
export const GLOBAL_BRANCH = "_global";

/** The global state has another ending, so that it is never listed among the projects. */
const stateFile = (root: string) => dataFile(`${fingerprint(root)}.${isGlobalKey(root) ? "global" : "json"}`);

export const statePath = ({ dataDir }: DataFolder, root: string): string => path.join(dataDir, stateFile(root).name);
export const serializeState = (state: SyncState): string => serializeData(stateFile(state.root), { link: state });
export const readState = (data: DataFolder, root: string): SyncState | undefined =>
  readData(data, stateFile(root)).link;

/** Reads every project's sync state. With `skipDamaged`, a file that cannot be read is left out instead of throwing. */
export function readStates(data: DataFolder, { skipDamaged = false } = {}): SyncState[] {
  const read = (name: string): SyncState | undefined => readData(data, dataFile(name)).link;
  return listFolder(path.join(data.dataDir, SYNC_FOLDER))
    .filter(({ name }) => name.endsWith(".json"))
    .flatMap(({ name }) => (skipDamaged ? tryOrUndefined(() => read(name)) : read(name)) ?? [])
    .sort((a, b) => (a.root < b.root ? -1 : 1));
}

/** Updates the state for a project whose memory folder is now `dir`. */
export const withMemoryFolder = (state: SyncState, dir: string): SyncState =>
  state.dir === dir ? state : { ...state, dir, formerDir: state.formerDir ?? state.dir, cleanAtMs: undefined };

/** Whether a branch name is based only on the project's first commit. */
export const isCommitName = (name: string): boolean => /^commit-[\da-f]{16}$/.test(name);

/** Each project has a branch of its own, so the rest of the remote is never touched. */
export const branchName = (name = ""): string => `carryover/${name}`;
