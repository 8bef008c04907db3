import type { FileAttributes, Plan } from "./plan.ts";

export type { FileChange, Plan } from "./plan.ts";

export interface StoredFile {
  path: string;
  /** Differs whenever the text may differ. */
  version: string;
  modified: string;
  /** A store may give it here, where that is much cheaper than a `read`. */
  text?: string;
}

export interface Listing {
  /** With `complete`, every Markdown file in the folder; otherwise those changed since the cursor. */
  files: StoredFile[];
  removed: string[];
  complete: boolean;
  cursor: string;
}

/** Lines keep their line ends. */
export interface Hunk {
  /** Where it starts in the new text, from 1. */
  line: number;
  /** The line before it, by which its place is found once the file has changed again. */
  above?: string;
  /** The heading that the removed lines stood under, or "" for none. It places them if the line above has gone. */
  heading?: string;
  removed: string[];
  added: string[];
}

export interface FileDiff {
  /** The memory folder in whose history it stands. An instruction file lies outside it. */
  folder: string;
  path: string;
  /** The root of the project that it was changed for, where two may share the folder. */
  project?: string;
  kind: "created" | "changed" | "deleted";
  hunks: Hunk[];
  /** The fingerprint of the new text. */
  result: string;
  /** The highest folder that was made for a new file. */
  madeFolder?: string;
  /** Of a file that was deleted, or of the link through which one was created. */
  form?: FileAttributes;
}

/** An entry in the history of each memory folder that one of its files names. */
export interface Change {
  id: string;
  at: string;
  actor: string;
  /** What was done, such as `remember`. It never holds a note's name or text. */
  action: string;
  /** The id of the change that this one took back. */
  undoes?: string;
  /** The version of the rules that masked the secrets in `files`. Without one it is 1. */
  maskedBy?: number;
  files: FileDiff[];
}

export interface HistoryQuery {
  id?: string;
  /** Only the changes that touch this file. */
  path?: string;
  limit?: number;
}

/** A file that something other than the store has changed since the history last saw it. */
export interface OutsideEdit {
  path: string;
  /** With its secrets masked. */
  before: string | null;
  after: string | null;
  at: string;
  /** The same for as long as the file stays as it is. */
  version: string;
}

export type OutsideChange = { drift: OutsideEdit; change: Change };

export interface StoreReader {
  read(path: string): Promise<string | null>;
  stat(path: string): Promise<StoredFile | null>;
  /**
   * What changed under `dir` since `cursor`. Without one, or with one that it cannot answer from, it lists everything.
   * `texts` says that the caller is going to read them all.
   */
  changes(dir: string, cursor?: string, options?: { texts?: boolean }): Promise<Listing>;
  /** Every file under `dir`, Markdown or not, except hidden ones. */
  list(dir: string): Promise<(StoredFile & { size: number })[]>;
  /** Newest first, each with all of its files. */
  history(folder: string, query?: HistoryQuery): Promise<Change[]>;
  /** Of the whole folder, or only of `paths`. A store that nothing else can write to has none. */
  drift(folder: string, paths?: string[]): Promise<OutsideEdit[]>;
}

export interface Transaction extends StoreReader {
  /**
   * Makes all of the plan and records `change`, or does neither. If a file is not as its `before` says, it throws
   * `conflict`, and the transaction can go on. Returns the plan that takes this one back.
   */
  apply(plan: Plan, change?: Change): Promise<Plan>;
  /** The files in `folder` that have the same `endingOf` as `text`, as far as the history has seen. It reads none. */
  alike(folder: string, text: string): Promise<string[]>;
  /** The files in `folder` that something else has deleted. It is much cheaper than `drift` of the whole folder. */
  deleted?(folder: string): Promise<string[]>;
  /** Records what `drift` found. The first call for a folder starts its history, from the files as they are. */
  record(folder: string, found: OutsideChange[]): Promise<void>;
  /** Adds changes or replaces those with their ids, drops those with no files, and keeps nothing of the `erased` paths. */
  rewrite(changes: Change[], erased: string[]): Promise<void>;
}

/** Where notes are kept. It only stores; what a note or an index is, is decided above it. Paths are absolute. */
export interface Store extends StoreReader {
  /** Its paths name nothing on this machine, so a memory that is opened on it leaves the machine's disk alone. */
  readonly offDisk?: true;
  /** Runs `work` while no other writer can. Unless it may `wait` for its turn, as by default, it throws `busy`. */
  write<T>(work: (transaction: Transaction) => Promise<T>, options?: { wait?: boolean }): Promise<T>;
}
