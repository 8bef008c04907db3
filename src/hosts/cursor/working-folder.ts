// A transcript does not record its folder. It lies under a slug, in which each run of characters other than letters and
// digits has become one hyphen, so several folders can have the same slug.

import path from "node:path";
import { tryOrUndefined } from "../../system/errors.ts";
import { listFolderOrEmpty, readTextOrEmpty, statIfExists } from "../../system/files.ts";
import { ancestors, driveRoot, realPath } from "../../system/paths.ts";
import { asText, parseRecord } from "../reading/values.ts";

const MAX_PATH = 4096;

const toSlug = (text: string): string => (text.toLowerCase().match(/[a-z\d]+/g) ?? []).join("-");

/** The folder that is named by the slug. */
export const projectDirOf = (log: string): string =>
  log.slice(0, log.lastIndexOf(`${path.sep}agent-transcripts${path.sep}`));

/** If a tool call names a path inside a folder with this slug, that is the session's folder. */
export function findFolderInPath(projectDir: string, file: string): string | undefined {
  if (!path.isAbsolute(file) || file.length > MAX_PATH) return undefined;
  const slug = toSlug(path.basename(projectDir));
  const matching = ancestors(path.resolve(file)).filter((dir) => toSlug(dir) === slug);
  return matching.length === 1 ? matching[0] : undefined;
}

/** A name with no ASCII letter or digit adds nothing to the slug, so the search goes on below a match too. */
function findFolders(slug: string, dir: string): string[] {
  const below = listFolderOrEmpty(dir).flatMap((entry) => {
    const inner = path.join(dir, entry.name);
    if (!`${slug}-`.startsWith(`${toSlug(inner)}-`)) return [];
    // Such a name could also be a symlink that leads back here.
    const stats = toSlug(entry.name) ? tryOrUndefined(() => statIfExists(inner)) : entry;
    return stats?.isDirectory() ? findFolders(slug, inner) : [];
  });
  return toSlug(dir) === slug ? [dir, ...below] : below;
}

/** Returns the only folder with this slug, among those that exist and the one that the user told Cursor to trust. */
export function findOnlyFolder(projectDir: string): string | null {
  const slug = toSlug(path.basename(projectDir));
  const trusted = asText(parseRecord(readTextOrEmpty(path.join(projectDir, ".workspace-trusted")))?.workspacePath);
  const folders = [
    ...(path.isAbsolute(trusted) ? [trusted] : []),
    ...(slug ? findFolders(slug, driveRoot(slug.charAt(0))) : []),
  ];
  return new Set(folders.map(realPath)).size === 1 ? (folders[0] ?? null) : null;
}
