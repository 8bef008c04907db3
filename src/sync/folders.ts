// Which memory folder a project syncs. That can change between two syncs.
import { fingerprint } from "../changes/fingerprint.ts";
import type { NoteFolder } from "../notes/folder.ts";
import { readText } from "../system/files.ts";
import { inFolder, keyOf, type Link } from "./link.ts";

export interface Folders {
  /** Gives the project's notebook. Throws if it may not be synced, as when it also has another project's notes. */
  open(): Promise<NoteFolder>;
  /** The notes in a former folder that the user has separated from this project's. */
  othersNotesIn(dir: string): Promise<string[]>;
}

/** The link for the folder `dir`. Another project's notes that were sent from a shared folder are to leave the branch. */
export async function followFolder(folders: Folders, given: Link, dir: string): Promise<Link> {
  const link = inFolder(given, dir);
  const { formerDir, base, erased } = link;
  if (!formerDir || !base) return link;
  const keys = (await folders.othersNotesIn(formerDir)).flatMap((file) => {
    const key = keyOf(formerDir, file);
    return base.seen[key] === fingerprint(readText(file) ?? "") ? key : [];
  });
  return { ...link, erased: [...erased, ...keys] };
}
