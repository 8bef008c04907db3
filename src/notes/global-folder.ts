// The global notes are in an ordinary memory folder. This file keeps it apart from folders that overlap with it.
import path from "node:path";
import type { Plan, Store, StoredFile, StoreReader } from "../changes/store.ts";
import { resolveWriteTarget } from "../changes/write-target.ts";
import { CarryoverError } from "../system/errors.ts";
import { isInside } from "../system/paths.ts";
import { globalMemoryDir } from "../workspace/auto-memory.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { INDEX_NAME, indexPath } from "./names.ts";

export const GLOBAL_SCOPE = { scope: "global", seenBy: "your agents in all your projects" } as const;

const realGlobalDir = (workspace: Workspace): string => resolveWriteTarget(globalMemoryDir(workspace));

/** A subfolder with its own index is a project's memory folder that a setting put there, so its notes are left out. */
export function withoutNestedFolders(store: Store, globalDir: string): Store {
  function filter<File extends StoredFile>(dir: string, files: File[]): File[] {
    if (dir !== globalDir) return files;
    const indexes = files.filter((file) => file.path.endsWith(path.sep + INDEX_NAME) && file.path !== indexPath(dir));
    const nested = indexes.map((file) => path.dirname(file.path) + path.sep);
    return files.filter((file) => !nested.some((folder) => file.path.startsWith(folder)));
  }
  const wrap = <Reader extends StoreReader>(reader: Reader): Reader => ({
    ...reader,
    list: async (dir) => filter(dir, await reader.list(dir)),
    async changes(dir, ...rest) {
      const listing = await reader.changes(dir, ...rest);
      return { ...listing, files: filter(dir, listing.files) };
    },
  });
  return { ...wrap(store), write: (work, options) => store.write((inner) => work(wrap(inner)), options) };
}

/** Whether `dir` is the global folder or contains it, once symlinks are followed. */
export const coversGlobalFolder = (workspace: Workspace, dir: string): boolean =>
  isInside(resolveWriteTarget(dir), realGlobalDir(workspace));

/** If a setting or a symlink makes `folder` the global one, its notes reach every project, and its scope says so. */
export const withRealScope = <Folder extends { dir: string }>(workspace: Workspace, folder: Folder): Folder =>
  resolveWriteTarget(folder.dir) === realGlobalDir(workspace) ? { ...folder, ...GLOBAL_SCOPE } : folder;

/** Trusting a repository does not let it turn one project's notes into global ones. It chose `dir` through `cause`. */
export function refuseRedirectedWrite(
  workspace: Workspace,
  cause: string,
  dir: string,
  plan: Pick<Plan[number], "path">[],
): void {
  const globalDir = realGlobalDir(workspace);
  if (!coversGlobalFolder(workspace, dir) || !plan.some((file) => isInside(globalDir, resolveWriteTarget(file.path))))
    return;
  throw new CarryoverError(
    "forbidden",
    `${cause} leads to the global notes in ${globalDir}, which a repository may not choose.`,
    {
      hint: "Nothing was written. Point it at another folder, or use --global for a note that every project should get.",
      plain: { hint: "Nothing was written. Point it at another folder, or write a global note." },
    },
  );
}
