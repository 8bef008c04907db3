import type fs from "node:fs";
import path from "node:path";
import { listFolder, statOf } from "../../system/files.ts";
import { isInside, realPath } from "../../system/paths.ts";
import type { StoredFile } from "../store.ts";

type SizedFile = StoredFile & { size: number };

export const versionOf = (stats: fs.Stats | undefined): string =>
  stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "";

export function statFile(file: string): SizedFile | null {
  const stats = statOf(file);
  if (!stats?.isFile()) return null;
  return { path: file, version: versionOf(stats), modified: new Date(stats.mtimeMs).toISOString(), size: stats.size };
}

function linkedFile(top: string, link: string): SizedFile | null {
  try {
    return isInside(realPath(top), realPath(link)) ? statFile(link) : null;
  } catch {
    return null; // A loop of links is no file.
  }
}

/** The files under `top` whose names end in `ending`. Hidden ones, and links that lead out of it, are passed over. */
export function listFiles(top: string, ending = "", dir = top): SizedFile[] {
  return listFolder(dir).flatMap((entry) => {
    const file = dir + path.sep + entry.name;
    if (entry.name.startsWith(".")) return [];
    if (entry.isDirectory()) return listFiles(top, ending, file);
    if (!entry.name.endsWith(ending)) return [];
    return (entry.isSymbolicLink() ? linkedFile(top, file) : statFile(file)) ?? [];
  });
}
