// Finds the notes that agents asked for by name. It reads a folder once at most, however many names there are.
import path from "node:path";
import type { StoreReader } from "../changes/store.ts";
import { tryOrUndefined } from "../system/errors.ts";
import { realPath } from "../system/paths.ts";
import { withoutPrefix } from "./global-prefix.ts";
import { listLooseNames, normalizeName, readNotes } from "./read.ts";
import { resolveNotePath } from "./resolve-path.ts";

/** The resolver returns a real path. As in reading a note, an exact name comes first, and then the project's notes. */
export function createNameResolver(store: StoreReader, globalDir: string) {
  const looseNames = new Map<string, Map<string, string>>();
  async function findLoosely(dir: string, name: string): Promise<string | undefined> {
    if (!looseNames.has(dir)) {
      const notes = await readNotes(store, dir).catch(() => []);
      looseNames.set(dir, new Map(notes.flatMap((one) => listLooseNames(one).map((key) => [key, one.note.path]))));
    }
    return looseNames.get(dir)?.get(normalizeName(name));
  }
  async function findExactly(dir: string, name: string): Promise<string | undefined> {
    const file = tryOrUndefined(() => resolveNotePath(dir, name));
    return file && (await store.stat(file).catch(() => null)) ? file : undefined;
  }
  return async (projectDir: string, { name, scope }: { name: string; scope?: "project" | "global" }) => {
    const plain = withoutPrefix(name);
    const onlyGlobal = scope === "global" || plain !== name;
    const dirs = onlyGlobal ? [globalDir] : scope ? [projectDir] : [projectDir, globalDir];
    for (const find of [findExactly, findLoosely]) {
      for (const dir of dirs) {
        const file = await find(dir, plain);
        if (file) return path.join(realPath(dir), path.relative(dir, file));
      }
    }
    return undefined;
  };
}
