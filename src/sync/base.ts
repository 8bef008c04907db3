// Decides what both sides started from. Whatever is left out of the base cannot be deleted by a merge.
import { fingerprint } from "../changes/fingerprint.ts";
import { isNoteFile } from "../notes/names.ts";
import { keyOf } from "./link.ts";
import type { Texts } from "./portable.ts";

/**
 * The files of `past`, the commit last synced, that this folder took in. Where the remote has lost that commit, it is
 * the files of `theirs` that are still as they were then.
 */
export function baseOf(dir: string, seen: Record<string, string>, past: Texts | undefined, theirs: Texts): Texts {
  const wasSeen = ([file, text]: [string, string]): boolean =>
    (past && !isNoteFile(dir, file)) || seen[keyOf(dir, file)] === fingerprint(text);
  return new Map([...(past ?? theirs)].filter(wasSeen));
}
