/** One file's part in a change. `null` means that the file does not exist. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
}

export type Plan = FileChange[];

export interface StoredFile {
  path: string;
  /** Differs whenever the text may differ. */
  version: string;
  modified: string;
}

export interface Listing {
  /** With `complete`, every Markdown file in the folder; otherwise those changed since the cursor. */
  files: StoredFile[];
  removed: string[];
  complete: boolean;
  cursor: string;
}

/** Where notes are kept. It only stores; what a note or an index is, is decided above it. Paths are absolute. */
export interface Store {
  read(path: string): Promise<string | null>;
  /** What changed under `dir` since `cursor`. Without one, or with one that it cannot answer from, it lists everything. */
  changes(dir: string, cursor?: string): Promise<Listing>;
}
