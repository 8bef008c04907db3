// Search covers several memory folders, so what it finds needs a scope, and a name that means only that note.
import { tryOrUndefined } from "../system/errors.ts";
import { isInside } from "../system/paths.ts";
import type { NoteFolder } from "./folder.ts";
import type { Note, ScopedNote } from "./format.ts";
import { GLOBAL_PREFIX } from "./global-prefix.ts";

/** Whether the folder has a note or an index file with exactly this name. */
export async function hasFile({ store, dir }: NoteFolder, name: string): Promise<boolean> {
  // The prompt hook loads this file, but seldom gets here.
  const { resolveNotePath } = await import("./resolve-path.ts");
  const file = tryOrUndefined(() => resolveNotePath(dir, name));
  return file !== undefined && (await store.stat(file)) !== null;
}

/** Adds each note's scope. A global note's name gets a prefix if the project, which comes first, has that name too. */
export function withScopes<T extends Note>(folders: NoteFolder[], notes: T[]): Promise<(T & ScopedNote)[]> {
  const [own] = folders;
  return Promise.all(
    notes.map(async (note) => {
      const scope = folders.find(({ dir }) => isInside(dir, note.path))?.scope ?? "project";
      const isTaken = scope === "global" && own?.scope === "project" && (await hasFile(own, note.name));
      return { ...note, name: isTaken ? GLOBAL_PREFIX + note.name : note.name, scope };
    }),
  );
}
