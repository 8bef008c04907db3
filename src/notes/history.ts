import { findOutsideChanges, OUTSIDE_ACTOR } from "../changes/commit.ts";
import { maskedPath } from "../changes/mask-names.ts";
import type { Change, StoreReader } from "../changes/store.ts";
import { isInside } from "../system/paths.ts";
import { isIndexFile, isNoteFile } from "./names.ts";
import { findNote } from "./read.ts";
import { resolveNotePath } from "./resolve-path.ts";

export interface HistoryOptions {
  /** Selects only the changes to this note, which may have been deleted, or to `MEMORY.md`. */
  name?: string;
  limit?: number;
}

/**
 * An outside edit is recorded when it is noticed, which may be after newer changes. This sorts it by the file's
 * modification time, but never before an earlier change to the same file, since that time can be set to anything.
 */
function sortByTime(newestFirst: Change[]): Change[] {
  const fileTimes = new Map<string, number>();
  let lastOwnChangeTime = 0;
  const timed = newestFirst.toReversed().map((change) => {
    const own = Math.max(Date.parse(change.at), change.actor === OUTSIDE_ACTOR ? 0 : lastOwnChangeTime);
    const time = change.files.reduce((latest, { path }) => Math.max(latest, fileTimes.get(path) ?? 0), own);
    for (const { path } of change.files) fileTimes.set(path, time);
    if (change.actor !== OUTSIDE_ACTOR) lastOwnChangeTime = time;
    return { change, time };
  });
  timed.sort((a, b) => a.time - b.time);
  return timed.map(({ change }) => change).reverse();
}

/** Fetches enough changes to include the newest `limit`, however the outside edits among them are dated. */
async function readRecentChanges(store: StoreReader, dir: string, path?: string, limit?: number): Promise<Change[]> {
  if (limit === undefined) return store.history(dir, { path });
  for (let wanted = limit; ; wanted *= 4) {
    const changes = await store.history(dir, { path, limit: wanted });
    if (changes.length < wanted || changes.filter(({ actor }) => actor !== OUTSIDE_ACTOR).length >= limit)
      return changes;
  }
}

/** Finds a note that exists, or a deleted one that the history still has. */
export async function findPathIncludingDeleted(store: StoreReader, dir: string, name: string): Promise<string> {
  const path = resolveNotePath(dir, name);
  const isKnown = async (path: string): Promise<boolean> =>
    (await store.history(dir, { path, limit: 1 })).length > 0 || (await store.drift(dir, [path])).length > 0;
  for (const known of new Set([path, maskedPath(path)])) {
    if (isNoteFile(dir, known) && (await isKnown(known))) return known;
  }
  return (await findNote(store, dir, name)).note.path;
}

/** Returns changes newest first, including outside edits that are not recorded yet. It writes nothing. */
export async function readHistory(
  store: StoreReader,
  dir: string,
  { name, limit }: HistoryOptions,
  notesError?: Error,
): Promise<Change[]> {
  if (notesError) {
    // The notes may not be used, so only the changes to instruction files are listed.
    const allowed = (await store.history(dir, {})).filter(
      ({ files }) => !files.some((diff) => isInside(diff.folder, diff.path)),
    );
    if (allowed.length === 0 || name !== undefined) throw notesError;
    return allowed.slice(0, limit);
  }
  const given = name === undefined ? undefined : resolveNotePath(dir, name);
  const path = given && (isIndexFile(dir, given) ? given : await findPathIncludingDeleted(store, dir, name ?? ""));
  const outside = (await findOutsideChanges(store, dir, path ? [path] : undefined)).map(({ change }) => change);
  const recorded = await readRecentChanges(store, dir, path, limit);
  const known = new Set(recorded.map(({ id }) => id));
  return sortByTime([...outside.reverse().filter(({ id }) => !known.has(id)), ...recorded]).slice(0, limit);
}
