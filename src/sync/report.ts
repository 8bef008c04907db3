import { isIndexFile } from "../notes/names.ts";
import { maskSecrets } from "../secrets/index.ts";
import { treePath } from "./link.ts";
import type { Left, Texts } from "./portable.ts";

export interface Moved {
  /** A note's name, or `MEMORY.md` for the index and its pages. */
  name: string;
  kind: "created" | "changed" | "deleted";
}

export interface Synced {
  project: string;
  /** Without its credentials. */
  remote: string;
  branch: string;
  auto: boolean;
  received: Moved[];
  sent: Moved[];
  /** The remote's text has the name, and this machine's is now the note `copy`. The index keeps both in itself. */
  conflicts: { name: string; copy: string }[];
  /** What stays on this machine. */
  held: Left[];
  /** What the remote already has, although it holds a secret. The branch's history keeps it. */
  exposed: Left[];
  /** At the first sync: the names of branches with the same first commit, which were not joined. */
  related?: string[];
  /** What the remote has that was not taken. */
  refused: Left[];
  /** The ids in the history of what came in, oldest first. */
  changes: string[];
  /** The folder had lost its notes or its index, and they came back. */
  restored?: true;
  /** The remote had lost what was last synced, so nothing was deleted here. */
  rewritten?: true;
  /** Nothing came in, but the index needed folding, or its entries did not match the notes. */
  mended?: true;
}

export const labelOf = (dir: string, file: string): string =>
  isIndexFile(dir, file) ? "MEMORY.md" : treePath(dir, file).replace(/\.md$/, "");

/** What turns `before` into `after`. Null deletes. */
export function changesBetween(before: Texts, after: Texts): Map<string, string | null> {
  const files = [...new Set([...after.keys(), ...before.keys()])];
  const changed = files.filter((file) => before.get(file) !== after.get(file));
  return new Map(changed.map((file) => [file, after.get(file) ?? null]));
}

export const lastByName = (moved: Moved[]): Moved[] => [...new Map(moved.map((one) => [one.name, one])).values()];

export function movedBetween(dir: string, before: Texts, after: Texts): Moved[] {
  const moved = [...changesBetween(before, after)].map(([file, text]): Moved => {
    const kind = text === null ? "deleted" : before.has(file) ? "changed" : "created";
    return { name: labelOf(dir, file), kind: isIndexFile(dir, file) ? "changed" : kind };
  });
  return lastByName(moved);
}

export const leftOf = (dir: string, reasons: Map<string, string>): Promise<Left[]> =>
  Promise.all([...reasons].map(async ([file, reason]) => ({ name: await maskSecrets(labelOf(dir, file)), reason })));
