// What ties a project to its remote. It holds neither the text nor the name of any note, only fingerprints of them.
import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import { orNothing } from "../system/errors.ts";
import { listFolder } from "../system/files.ts";
import { type DataFile, dataText, readData } from "../workspace/data.ts";
import type { Places } from "../workspace/places.ts";

/** A commit, all of which the memory folder has taken in. */
export interface Mark {
  commit: string;
  /** The fingerprint of each file's text, by its key. A note that is not here has no base to merge from. */
  seen: Record<string, string>;
  /** The folder could not hold some of the commit's notes, so each sync tries again. */
  partial?: true;
}

export interface Link {
  root: string;
  /** The memory folder that the marks speak of. */
  dir: string;
  /** The folder that the project had before `dir`, until a sync has merged into the new one. */
  formerDir?: string;
  remote: string;
  /** What the project may be called on the remote, best first. The first contact leaves one. */
  names: string[];
  /** The name is settled, even if nothing has been sent yet. */
  isNamed?: boolean;
  auto: boolean;
  base?: Mark;
  /** A commit whose push was begun. Only the remote can say whether it arrived. */
  pushing?: Mark;
  /** The keys of all notes that the remote's history may hold. */
  sent: string[];
  /** The keys of notes erased since the last sync, which the history no longer knows were deleted on purpose. */
  erased: string[];
  lastSuccess?: string;
  /** When the last sync began, if it held nothing back: a file that is older than this is as `base` has it. */
  cleanAtMs?: number;
  failure?: { at: string; message: string };
  /** The version of the rules for secrets that found none in `base`. */
  secretFreeBy?: number;
  /** Where the link belongs while the file `marker` exists. */
  relinkTo?: { root: string; dir: string; marker: string };
  /** The link as it was before a relink, and whether this project had a sync of its own then. */
  relinkedFrom?: { link: Link; wasSynced: boolean };
}

export type Data = Pick<Places, "dataDir">;

export const SYNC_FOLDER = "sync";

const dataFile = (name: string): DataFile<{ link?: Link }> => ({
  name: path.join(SYNC_FOLDER, name),
  version: 1,
  empty: {},
});
const fileOf = (root: string) => dataFile(`${fingerprint(root)}.json`);

export const linkPath = ({ dataDir }: Data, root: string): string => path.join(dataDir, fileOf(root).name);
export const linkText = (link: Link): string => dataText(fileOf(link.root), { link });
export const readLink = (data: Data, root: string): Link | undefined => readData(data, fileOf(root)).link;

/** Reads every project's sync state. With `skipDamaged`, a file that cannot be read is left out instead of throwing. */
export function readLinks(data: Data, { skipDamaged = false } = {}): Link[] {
  const read = (name: string): Link | undefined => readData(data, dataFile(name)).link;
  return listFolder(path.join(data.dataDir, SYNC_FOLDER))
    .filter(({ name }) => name.endsWith(".json"))
    .flatMap(({ name }) => (skipDamaged ? orNothing(() => read(name)) : read(name)) ?? [])
    .sort((a, b) => (a.root < b.root ? -1 : 1));
}

/** The link of a project whose memory folder is now `dir`. */
export const inFolder = (link: Link, dir: string): Link =>
  link.dir === dir ? link : { ...link, dir, formerDir: link.formerDir ?? link.dir, cleanAtMs: undefined };

/** Whether a name says only what the project's first commit is. */
export const isCommitName = (name: string): boolean => /^commit-[\da-f]{16}$/.test(name);

/** A file's path in the remote's tree. */
export const treePath = (dir: string, file: string): string => file.slice(dir.length + 1).replaceAll(path.sep, "/");
export const keyOf = (dir: string, file: string): string => fingerprint(treePath(dir, file));

export const markFiles = (dir: string, files: [string, string][]): Mark["seen"] =>
  Object.fromEntries(files.map(([file, text]) => [keyOf(dir, file), fingerprint(text)]));

/** Whether `file` had this text in the synced commit. */
export const isUnchanged = (mark: Mark | undefined, dir: string, file: string, text: string): boolean =>
  mark?.seen[keyOf(dir, file)] === fingerprint(text);

/** Each project has a branch of its own, so the rest of the remote is never touched. */
export const branchOf = (name = ""): string => `carryover/${name}`;
