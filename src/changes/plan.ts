/** One file's part in a change. `null` means that the file does not exist. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
  /** With a deletion: the folders above the file, up to and including this one, go too if they are left empty. */
  prune?: string;
  /** The time that the file is to bear, if not the present. */
  modified?: string;
}

/** Applied in order. Each step should leave things sound, since a reader may look between two of them. */
export type Plan = FileChange[];
