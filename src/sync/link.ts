// A project's sync state: its remote, its branch and what was last synced. The state contains only fingerprints of
// notes, never their names or texts.
import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import { orNothing } from "../system/errors.ts";
import { listFolder } from "../system/files.ts";
import { type DataFile, dataText, readData } from "../workspace/data.ts";
import type { Places } from "../workspace/places.ts";
import type { Mark } from "./synced-commit.ts";

export interface Link {
  root: string;
  /** The memory folder that `base` and `pushing` describe. */
  dir: string;
  /** The project's previous memory folder. It is cleared once a sync has merged into `dir`. */
  formerDir?: string;
  remote: string;
  /** Candidate branch names, best first. The first sync picks one. */
  names: string[];
  /** The branch name is final, even if nothing has been sent yet. */
  isNamed?: boolean;
  auto: boolean;
  base?: Mark;
  /** A commit whose push was started. Only the remote can tell whether it arrived. */
  pushing?: Mark;
  /** The keys of all notes that may be in the remote's history. */
  sent: string[];
  /** The keys of notes erased since the last sync. The history no longer shows that they were deleted on purpose. */
  erased: string[];
  lastSuccess?: string;
  /** When the last sync started, if it sent everything. A file that is older than this still matches `base`. */
  cleanAtMs?: number;
  failure?: { at: string; message: string };
  /** The version of the secret detection rules that found no secret in `base`. */
  secretFreeBy?: number;
  /** The project that this state moves to once the file `marker` exists. */
  relinkTo?: { root: string; dir: string; marker: string };
  /** The state before a relink, and whether this project already had its own sync state then. */
  relinkedFrom?: { link: Link; wasSynced: boolean };
}

export type Data = Pick<Places, "dataDir">;

export const SYNC_FOLDER = "sync";

const dataFile = (name: string): DataFile<{ link?: Link }> => ({
  name: path.join(SYNC_FOLDER, name),
  version: 1,
  empty: {},
});
const stateFile = (root: string) => dataFile(`${fingerprint(root)}.json`);

export const linkPath = ({ dataDir }: Data, root: string): string => path.join(dataDir, stateFile(root).name);
export const linkText = (state: Link): string => dataText(stateFile(state.root), { link: state });
export const readLink = (data: Data, root: string): Link | undefined => readData(data, stateFile(root)).link;

/** Reads every project's sync state. With `skipDamaged`, a file that cannot be read is left out instead of throwing. */
export function readLinks(data: Data, { skipDamaged = false } = {}): Link[] {
  const read = (name: string): Link | undefined => readData(data, dataFile(name)).link;
  return listFolder(path.join(data.dataDir, SYNC_FOLDER))
    .filter(({ name }) => name.endsWith(".json"))
    .flatMap(({ name }) => (skipDamaged ? orNothing(() => read(name)) : read(name)) ?? [])
    .sort((a, b) => (a.root < b.root ? -1 : 1));
}

/** Updates the state for a project whose memory folder is now `dir`. */
export const inFolder = (state: Link, dir: string): Link =>
  state.dir === dir ? state : { ...state, dir, formerDir: state.formerDir ?? state.dir, cleanAtMs: undefined };

/** Whether a branch name is based only on the project's first commit. */
export const isCommitName = (name: string): boolean => /^commit-[\da-f]{16}$/.test(name);

/** Each project has a branch of its own, so the rest of the remote is never touched. */
export const branchOf = (name = ""): string => `carryover/${name}`;
