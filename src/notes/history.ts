import { findOutsideChanges } from "../changes/commit.ts";
import type { Change, StoreReader } from "../changes/store.ts";
import { pathOfAnyNote } from "./forget.ts";
import { isIndexFile } from "./names.ts";
import { pathFor } from "./read.ts";

export interface HistoryOptions {
  /** Only the changes to this note, which may be one that is gone, or to `MEMORY.md`. */
  name?: string;
  limit?: number;
}

/** Newest first. What others changed since it was last recorded is included, and nothing is written. */
export async function readHistory(store: StoreReader, dir: string, { name, limit }: HistoryOptions): Promise<Change[]> {
  const given = name === undefined ? undefined : pathFor(dir, name);
  const path = given && (isIndexFile(dir, given) ? given : await pathOfAnyNote(store, dir, name ?? ""));
  const outside = (await findOutsideChanges(store, dir, path ? [path] : undefined)).map(({ change }) => change);
  const recorded = await store.history(dir, { path, limit });
  const known = new Set(recorded.map(({ id }) => id));
  return [...outside.reverse().filter(({ id }) => !known.has(id)), ...recorded].slice(0, limit);
}
