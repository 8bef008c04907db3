import { isIndexFile } from "../notes/names.ts";
import { maskSecrets } from "../secrets/index.ts";
import { uniqueBy } from "../system/collections.ts";
import type { SyncState } from "./state.ts";
import type { FileTexts, SkippedNote, TextChanges } from "./syncable.ts";
import { fileKey, INSTRUCTIONS_PREFIX, isInstructionFile, treePath } from "./synced-commit.ts";

export interface SyncedFile {
  /** A note's name, `MEMORY.md` for the index and its pages, or an instruction file's path in the config folder. */
  name: string;
  kind: "created" | "changed" | "deleted";
}

export interface Synced {
  /** The project's root, or the config folder if `scope` is "global". */
  project: string;
  scope?: "global";
  /** The remote's address, without credentials. */
  remote: string;
  branch: string;
  /** The commit that a global dry run would receive. */
  remoteCommit?: string;
  auto: boolean;
  received: SyncedFile[];
  sent: SyncedFile[];
  /** The note `name` now has the remote's text, and the note `copy` has this machine's. An index or an instruction file keeps both texts. */
  conflicts: { name: string; copy: string }[];
  /** Local files that were not sent. */
  held: SkippedNote[];
  /** Files on the remote that contain a secret. The branch's history keeps the secret even after a fix. */
  exposed: SkippedNote[];
  /** Branches of projects with this one's first commit, which were not joined. Only the first sync reports them. */
  related?: string[];
  /** Files on the remote that were not accepted. */
  refused: SkippedNote[];
  /** The ids of the changes that this sync added to the history, oldest first. */
  changes: string[];
  /** The folder had lost its notes or its index, and they were restored. */
  restored?: true;
  /** The remote no longer has the last synced commit, so nothing was deleted on this machine. */
  rewritten?: true;
  /** Nothing was received, but the index needed folding, or its entries did not match the notes. */
  mended?: true;
}

export function displayName(dir: string, file: string): string {
  if (isInstructionFile(dir, file)) return treePath(dir, file).slice(INSTRUCTIONS_PREFIX.length);
  return isIndexFile(dir, file) ? "MEMORY.md" : treePath(dir, file).replace(/\.md$/, "");
}

/** Lists the conflicts that no sync in the foreground has reported, unless their file is no longer among `files`. */
export const listConflicts = ({ dir, conflicts }: SyncState, files: Iterable<string>): Synced["conflicts"] =>
  [...files]
    .filter((file) => conflicts?.includes(fileKey(dir, file)))
    .map((file) => displayName(dir, file))
    .map((copy) => ({ name: copy.replace(/-conflict-\w{6}$/, ""), copy }));

export const maskConflicts = (conflicts: Synced["conflicts"]): Promise<Synced["conflicts"]> =>
  Promise.all(
    conflicts.map(async ({ name, copy }) => ({ name: await maskSecrets(name), copy: await maskSecrets(copy) })),
  );

const maskNames = <T extends { name: string }>(files: T[]): Promise<T[]> =>
  Promise.all(files.map(async (file) => ({ ...file, name: await maskSecrets(file.name) })));

/** The name of a file on the remote may contain a secret, since anyone with access can push one. */
export const maskReport = async (report: Synced): Promise<Synced> => ({
  ...report,
  received: await maskNames(report.received),
  sent: await maskNames(report.sent),
  refused: await maskNames(report.refused),
  conflicts: await maskConflicts(report.conflicts),
});

export function diffTexts(before: FileTexts, after: FileTexts): TextChanges {
  const files = [...new Set([...after.keys(), ...before.keys()])];
  const changed = files.filter((file) => before.get(file) !== after.get(file));
  return new Map(changed.map((file) => [file, after.get(file) ?? null]));
}

export function listChangedFiles(dir: string, before: FileTexts, after: FileTexts): SyncedFile[] {
  const files = [...diffTexts(before, after)].map(([file, text]): SyncedFile => {
    const kind = text === null ? "deleted" : before.has(file) ? "changed" : "created";
    return { name: displayName(dir, file), kind: isIndexFile(dir, file) ? "changed" : kind };
  });
  return uniqueBy(files, ({ name }) => name);
}

export function listSkipped(dir: string, reasons: Map<string, string>): Promise<SkippedNote[]> {
  // A reason may name the file or its folder too.
  const skipped = [...reasons].map(async ([file, reason]) => ({
    name: await maskSecrets(displayName(dir, file)),
    reason: await maskSecrets(reason),
  }));
  return Promise.all(skipped);
}
