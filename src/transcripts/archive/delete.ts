// Deletes from the archive. This happens only for an explicit command, a `--keep` limit or a managed retention period.
import fs from "node:fs";
import { tryWrite } from "../../changes/folder/write-error.ts";
import { eraseFacts } from "../../notes/facts/files.ts";
import { tryOrUndefined } from "../../system/errors.ts";
import { listFolder, retryWhileInUse } from "../../system/files.ts";
import { isWritable, type Pass, tryOrReport } from "../indexing/pass.ts";
import type { Source } from "../source.ts";
import { readHeader, withArchiveLock } from "./files.ts";
import { archiveDir, copyPath, isExpired, type Retention } from "./settings.ts";

/** Deletes these files, or all of them, with any temporary files that a killed writer left. */
export async function deleteCopies(pass: Pass, names: string[] | "all"): Promise<void> {
  const { workspace } = pass;
  if (names.length === 0 || !isWritable(archiveDir(workspace))) return;
  const targets = names === "all" ? { has: (name: string) => name.endsWith(".jsonl") } : new Set(names);
  await withArchiveLock(pass, async () => {
    for (const { name } of listFolder(archiveDir(workspace))) {
      const file = copyPath(workspace, name);
      if (!targets.has(name.replace(/(?<=\.jsonl)(\.[\d.-]+)?\.tmp$/, ""))) continue;
      await tryOrReport(pass, () => tryWrite(file, () => retryWhileInUse(() => fs.rmSync(file, { force: true }))));
    }
  });
}

export function removeFromCache({ index, workspace }: Pass, sources: Source[]): void {
  if (sources.length === 0) return;
  index.write(() => index.remove(index.findAll(sources.map(({ key }) => key))));
  // This also runs while reading, which must work in a read-only home.
  tryOrUndefined(() => eraseFacts(workspace.dataDir, "sessions"));
}

export const mayHaveArchiveOnlyTurns = ({ index }: Pass, source: Source): boolean =>
  source.gone !== undefined || source.version === "" || index.details(source)?.position !== undefined;

/** After these sources' copies have been deleted, removes from the cache whatever came only from them. */
export function removeCopiesFromCache(pass: Pass, sources: Source[]): void {
  const stale = new Set(sources.filter((source) => mayHaveArchiveOnlyTurns(pass, source)));
  removeFromCache(pass, [...stale]);
  pass.index.update(
    sources.filter((source) => !stale.has(source)),
    () => ({ copy: undefined, copied: undefined, stamp: undefined, hasOldMasks: undefined }),
  );
}

/** Finds the expired copies in the cache, and confirms each from its file's header, since the file will be deleted. */
export async function findExpiredSources(pass: Pass, retention: Retention, sources: Source[]): Promise<Source[]> {
  const expired: Source[] = [];
  for (const source of sources) {
    const { copy, key } = source;
    if (!copy || !isExpired(retention, (pass.live.get(key) ?? source).modifiedMs)) continue;
    const header = await tryOrReport(pass, () => readHeader(copyPath(pass.workspace, copy)));
    if (header && isExpired(retention, header.modifiedMs)) expired.push(source);
  }
  return expired;
}
