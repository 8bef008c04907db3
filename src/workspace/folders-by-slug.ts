import path from "node:path";
import { addTo } from "../system/collections.ts";
import { tryOrUndefined } from "../system/errors.ts";
import { listFolder, statIfExists } from "../system/files.ts";
import { pathToSlug } from "./slug.ts";

/** A folder that changed this recently may change again without a new timestamp, so its listing is not cached. */
const MIN_CACHE_AGE_MS = 50;
/** Some disks, such as exFAT and HFS+, keep times in steps of one or two whole seconds. */
const timeStepMs = (time: number): number => (time % 1000 === 0 ? 2000 : 0);
const listings = new Map<string, { version: string; bySlug: Map<string, string[]> }>();

/** Groups the subfolders of `dir` by slug. Without the cache, checking n sibling projects would take n² time. */
function listSubfolders(dir: string): Map<string, string[]> {
  const stats = statIfExists(dir);
  const version = `${stats?.ino} ${stats?.ctimeMs}`;
  const known = listings.get(dir);
  if (known?.version === version) return known.bySlug;
  const mayCache = stats !== undefined && Date.now() - stats.ctimeMs > MIN_CACHE_AGE_MS + timeStepMs(stats.ctimeMs);
  const bySlug = new Map<string, string[]>();
  for (const entry of listFolder(dir).filter((one) => one.isDirectory())) {
    const inner = (dir.endsWith(path.sep) ? dir : dir + path.sep) + entry.name;
    addTo(bySlug, pathToSlug(inner), inner);
  }
  if (mayCache) listings.set(dir, { version, bySlug });
  return bySlug;
}

/** Searches `dir` and the folders below it. Folders that the user cannot list are skipped. */
export function findFoldersWithSlug(slug: string, dir: string): string[] {
  if (pathToSlug(dir) === slug) return [dir];
  const bySlug = tryOrUndefined(() => listSubfolders(dir));
  const prefixes = [...`${slug}-`.matchAll(/-/g)].map(({ index }) => slug.slice(0, index));
  return prefixes.flatMap((prefix) => bySlug?.get(prefix) ?? []).flatMap((inner) => findFoldersWithSlug(slug, inner));
}
