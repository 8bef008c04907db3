export interface FileAttributes {
  mode?: number;
  /** The target, if the file is a symlink. */
  link?: string;
}

/** One file's part in a change. `null` means that the file does not exist. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
  /** After a deletion, empty folders above the file are removed, up to and including this one. */
  prune?: string;
  /** The modification time to set. The default is the current time. */
  modified?: string;
  /** A new file gets these attributes. If a deletion has a `link`, the symlink stays and its target is deleted. */
  form?: FileAttributes;
  /** The previous path of a moved file, whose mode the new file takes. */
  movedFrom?: string;
}

/** Files are changed in order. A reader may see the state between two of them, so each state should be valid. */
export type Plan = FileChange[];
