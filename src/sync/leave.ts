// What purging and erasing mean for sync. Taking the lock waits for a sync that runs, and clears what a
// killed one left, which is the only place where sync ever has a note's text.
import path from "node:path";
import { listFiles } from "../changes/folder/listing.ts";
import { isNoteFile, nameOf } from "../notes/names.ts";
import { statOf } from "../system/files.ts";
import { ownFolder } from "../workspace/auto-memory.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { shown } from "./address.ts";
import { branchOf, type Data, inFolder, keyOf, type Link, readLink, readLinks, SYNC_FOLDER } from "./link.ts";
import { saveLink, withSyncLock } from "./lock.ts";

/** Notes that stay in the history of a remote's branch, and on any other machine that has them. */
export interface RemoteCopies {
  /** Without its credentials. */
  remote: string;
  branch: string;
  notes: string[];
}

function copiesOf({ dir, remote, names, sent }: Link, files: string[]): RemoteCopies {
  const keys = new Set(sent);
  const there = files.filter((file) => isNoteFile(dir, file) && keys.has(keyOf(dir, file)));
  return { remote: shown(remote), branch: branchOf(names[0]), notes: there.map((file) => nameOf(dir, file)) };
}

const hasSynced = ({ dataDir }: Data): boolean => statOf(path.join(dataDir, SYNC_FOLDER)) !== undefined;

export async function stop(data: Data, root: string, dryRun: boolean): Promise<RemoteCopies | null> {
  function copies(): RemoteCopies | null {
    const link = readLink(data, root);
    if (!link) return null;
    const files = listFiles(link.dir, ".md").map((file) => file.path);
    return copiesOf(link, files);
  }
  if (dryRun || !hasSynced(data)) return copies();
  return withSyncLock(data, async () => {
    const left = copies();
    await saveLink(data, root, null);
    return left;
  });
}

export async function erase(data: Workspace, files: string[]): Promise<RemoteCopies[]> {
  if (!hasSynced(data)) return [];
  // The project may have been given another folder since its last sync.
  const ownDir = [ownFolder(data, data.root), data.autoMemory.dir].find((dir) =>
    files.some((file) => isNoteFile(dir, file)),
  );
  return withSyncLock(data, async () => {
    const left: RemoteCopies[] = [];
    for (const stored of readLinks(data)) {
      const link = stored.root === data.root && ownDir ? inFolder(stored, ownDir) : stored;
      const keys = files.flatMap((file) => (isNoteFile(link.dir, file) ? keyOf(link.dir, file) : []));
      if (keys.length === 0) continue;
      // The words of a failure may name a note.
      await saveLink(data, link.root, { ...link, erased: [...new Set([...link.erased, ...keys])], failure: undefined });
      left.push(copiesOf(link, files));
    }
    return left.filter(({ notes }) => notes.length > 0);
  });
}
