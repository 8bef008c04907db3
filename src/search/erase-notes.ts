import { eraseFacts } from "../notes/facts/files.ts";
import { isInside } from "../system/paths.ts";
import type { Caches, NoteIndex } from "./caches.ts";
import { dropDigest } from "./digest.ts";

/** Removes the notes at or under `paths` from the cache, and rewrites its file so that their text cannot be recovered. */
export async function eraseNotes(caches: Caches, paths: string[]): Promise<void> {
  function erase(index: NoteIndex): void {
    index.write(() => {
      const erased = index.docs().filter(({ key }) => paths.some((dir) => isInside(dir, key)));
      for (const dir of new Set(erased.map(({ scope }) => scope))) dropDigest(index, dir);
      index.remove(erased);
    });
    index.memo.clear();
    index.compact();
  }
  if (!caches.hasCustomStore) eraseFacts(caches.dataDir, "notes");
  return caches.notes.use(erase, { onDisk: true });
}
