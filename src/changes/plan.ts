/** What a file on disk has besides its text. */
export interface FileAttributes {
  mode?: number;
  /** Where it points, if it is a symlink. */
  link?: string;
}

/** One file's part in a change. `null` means that the file does not exist. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
  /** With a deletion: the folders above the file, up to and including this one, go too if they are left empty. */
  prune?: string;
  /** The time that the file is to bear, if not the present. */
  modified?: string;
  /** For a new file: the form that it is to have. For a deletion: a `link` stays, and what it points to goes. */
  form?: FileAttributes;
  /** For a new file: the file that it was until now, whose mode it takes. */
  movedFrom?: string;
}

/** Applied in order. Each step should leave things sound, since a reader may look between two of them. */
export type Plan = FileChange[];
