// Moves a project's sync with a relink, and back when that is undone. A link may hold a password, so it stays out of
// the history. The relink's change creates an empty marker file instead, and the link follows that file.
import fs from "node:fs";
import path from "node:path";
import { fingerprint } from "../changes/fingerprint.ts";
import { type Data, type Link, readLink, readLinks, SYNC_FOLDER } from "./link.ts";
import { saveLink, saveLinks, withSyncLock } from "./lock.ts";

const isRelinked = ({ dataDir }: Data, { relinkTo }: Link): boolean =>
  relinkTo !== undefined && fs.existsSync(path.join(dataDir, SYNC_FOLDER, relinkTo.marker));

/**
 * Records where the sync of the project at `from` is to go, and returns the marker file whose creation sends it there.
 * `movedNotes` is the folder whose notes go to `to.dir`, if any do.
 */
export async function prepareRelink(
  data: Data,
  from: string,
  to: { root: string; dir: string },
  movedNotes: string | undefined,
): Promise<string | undefined> {
  if (!readLink(data, from)) return undefined;
  return withSyncLock(data, async () => {
    const link = readLink(data, from);
    if (!link || isRelinked(data, link)) return undefined;
    const marker = `relink-${fingerprint(String(Math.random()))}`;
    // If the synced notes stay behind, the link keeps its folder, and the next sync sees that the folder has changed.
    const dir = link.dir === movedNotes ? to.dir : link.dir;
    await saveLink(data, from, { ...link, relinkTo: { root: to.root, dir, marker } });
    return path.join(data.dataDir, SYNC_FOLDER, marker);
  });
}

/** The links to save, by project, to put `link` where it now belongs. Null removes one. */
function movesOf(data: Data, link: Link): [string, Link | null][] {
  const { relinkTo, relinkedFrom, ...plain } = link;
  if (relinkTo && isRelinked(data, link)) {
    const { root, dir } = relinkTo;
    // A project that is already synced at its new place keeps that sync.
    const own = readLink(data, root);
    return [
      [root, { ...(own ?? { ...plain, root, dir }), relinkedFrom: { link, wasSynced: own !== undefined } }],
      [link.root, null],
    ];
  }
  if (!relinkedFrom || isRelinked(data, relinkedFrom.link)) return [];
  // An undo restores the notes as they were at the relink, which is the state that the earlier link describes.
  const earlier = readLink(data, relinkedFrom.link.root) ?? relinkedFrom.link;
  return [
    [earlier.root, earlier],
    [link.root, relinkedFrom.wasSynced ? plain : null],
  ];
}

/** Moves each sync whose project was relinked, or whose relink was undone. It writes nothing if there is none. */
export async function followRelinks(data: Data): Promise<void> {
  // A damaged file is reported by the sync of its own project, and must not stop the others.
  const nextMoves = (): [string, Link | null][] =>
    readLinks(data, { skipDamaged: true })
      .map((link) => movesOf(data, link))
      .find((moves) => moves.length > 0) ?? [];
  while (nextMoves().length > 0) await withSyncLock(data, () => saveLinks(data, nextMoves));
}
