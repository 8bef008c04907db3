import type { FileAttributes, Plan } from "./plan.ts";

export type { FileChange, Plan } from "./plan.ts";

export interface StoredFile {
  path: string;
  /** This changes whenever the text may have changed. */
  version: string;
  modified: string;
  /** A store may include the text if that is much cheaper than a separate `read`. */
  text?: string;
}

export interface Listing {
  /** If `complete` is true, these are all the Markdown files. Otherwise they are those changed since the cursor. */
  files: StoredFile[];
  removed: string[];
  complete: boolean;
  cursor: string;
}

/** One run of changed lines. Each line includes its line end. */
export interface Hunk {
  /** The line of the new text at which the hunk starts, counted from 1. */
  line: number;
  /** The preceding line, which locates the hunk after the file has changed again. */
  above?: string;
  /** The heading above the removed lines, or "" for none. It locates them if the preceding line is gone. */
  heading?: string;
  removed: string[];
  added: string[];
}

export interface FileDiff {
  /** The memory folder whose history has this diff. An instruction file is outside that folder. */
  folder: string;
  path: string;
  /** The root of the project that made the change, since two projects may share a folder. */
  project?: string;
  kind: "created" | "changed" | "deleted";
  hunks: Hunk[];
  /** The fingerprint of the new text. */
  result: string;
  /** The topmost folder that was created for a new file. */
  madeFolder?: string;
  /** The attributes of a deleted file, or of the symlink through which a file was created. */
  form?: FileAttributes;
}

/** An applied plan. It appears in the history of each `folder` in its `files`. */
export interface Change {
  id: string;
  at: string;
  actor: string;
  /** For a change to global notes: the root of the project that it came from. */
  project?: string;
  /** For a change to global notes: the host whose agent ran the command, which `actor` does not name. */
  host?: string;
  /** The command, such as `remember`. It never contains a note's name or text. */
  action: string;
  /** The id of the change that this one reverted. */
  undoes?: string;
  /** The version of the rules that masked the secrets in `files`. The default is 1. */
  maskedBy?: number;
  files: FileDiff[];
}

export interface HistoryQuery {
  id?: string;
  /** Selects only the changes to this file. */
  path?: string;
  limit?: number;
}

/** A file that something other than the store has changed since the history last saw it. */
export interface OutsideEdit {
  path: string;
  /** The last known text, with its secrets masked. */
  before: string | null;
  after: string | null;
  at: string;
  /** This stays the same until the file changes again. */
  version: string;
}

export type OutsideChange = { drift: OutsideEdit; change: Change };

export interface StoreReader {
  read(path: string): Promise<string | null>;
  stat(path: string): Promise<StoredFile | null>;
  /** True means that no file has this name in any letter case. False only means that the store cannot quickly tell. */
  isNameFree?(path: string): Promise<boolean>;
  /**
   * Lists what changed under `dir` since `cursor`. It lists everything if the cursor is missing or too old. Set `texts`
   * if you are going to read all the files.
   */
  changes(dir: string, cursor?: string, options?: { texts?: boolean }): Promise<Listing>;
  /** Lists every file under `dir`, Markdown or not, except hidden ones. */
  list(dir: string): Promise<(StoredFile & { size: number })[]>;
  /** Returns changes newest first, each with all of its files. */
  history(folder: string, query?: HistoryQuery): Promise<Change[]>;
  /** Finds outside edits in the folder, or only to `paths`. A store that nothing else writes to has none. */
  drift(folder: string, paths?: string[]): Promise<OutsideEdit[]>;
}

export interface Transaction extends StoreReader {
  /**
   * Applies the whole plan and records `change`, or does neither. If a file differs from its `before`, this throws
   * `conflict` and the transaction stays usable. Returns the inverse plan.
   */
  apply(plan: Plan, change?: Change): Promise<Plan>;
  /** Finds the files whose last known text has the same `fingerprintBody` as `text`, without reading any. */
  alike(folder: string, text: string): Promise<string[]>;
  /** Finds the files that another program has deleted. This is much cheaper than `drift` on the whole folder. */
  deleted?(folder: string): Promise<string[]>;
  /** Records what `drift` found. The first call for a folder starts its history, from the files as they are. */
  record(folder: string, found: OutsideChange[]): Promise<void>;
  /** Adds or replaces changes by id, deletes those with no files, and forgets the text of the `erased` paths. */
  rewrite(changes: Change[], erased: string[]): Promise<void>;
}

/** Storage for files and their history. It knows nothing about notes or indexes. All paths are absolute. */
export interface Store extends StoreReader {
  /** The store's paths are not real files, so a `Memory` that uses it does not use this machine's disk. */
  readonly offDisk?: true;
  /** Runs `work` under the write lock. With `wait: false`, it throws `busy` instead of waiting for the lock. */
  write<T>(work: (transaction: Transaction) => Promise<T>, options?: { wait?: boolean }): Promise<T>;
}
