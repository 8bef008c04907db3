// Handles sources whose transcript is no longer listed. An archived copy always stays. Whether the transcript was
// deleted before its host's clean-up was due is decided once, and recorded in the copy.
import fs from "node:fs";
import path from "node:path";
import { tryWrite } from "../../changes/folder/write-error.ts";
import { COMPRESSED_EXTENSION, withoutCompression } from "../../hosts/host.ts";
import { HOSTS } from "../../hosts/index.ts";
import { groupBy } from "../../system/collections.ts";
import { errorCode, tryOrUndefined } from "../../system/errors.ts";
import { lstatIfExists, renameFile } from "../../system/files.ts";
import { DAY } from "../../system/format.ts";
import { ancestors } from "../../system/paths.ts";
import { removeFromCache } from "../archive/delete.ts";
import { appendToCopy, type CopyHeader, copyName, readHeader, withArchiveLock } from "../archive/files.ts";
import { copyPath } from "../archive/settings.ts";
import { findCleanupRule } from "../host-cleanup.ts";
import { type DeletionState, groupBySession, type Source, type SourceDetails } from "../source.ts";
import { isOutOfTime, type Pass, tryOrReport } from "./pass.ts";

/**
 * Returns a time by which the file was gone: the last change of the nearest folder that still exists. Returns undefined
 * if the file exists or if that cannot be known, as behind a symlink to a missing disk or in an unreadable folder.
 */
function findAbsenceTime(file: string): number | undefined {
  return tryOrUndefined(() => {
    const nearest = ancestors(file).find((at) => lstatIfExists(at));
    return nearest === file || !nearest ? undefined : Math.min(fs.statSync(nearest).mtimeMs, Date.now());
  });
}

/** Returns undefined unless the transcript is certainly deleted. A compressed transcript does not count as deleted. */
async function findDeletionTime(
  { partlyListedHosts }: Pass,
  { key, host, modifiedMs }: Source,
  details: SourceDetails,
) {
  const file = withoutCompression(details.path);
  const time = findAbsenceTime(file);
  if (time !== undefined) return findAbsenceTime(file + COMPRESSED_EXTENSION) === undefined ? undefined : time;
  if (key === file || partlyListedHosts.has(host)) return undefined;
  // A database may be unlisted only because a variable that names it is unset now, so it is asked for the session.
  const row = { host, key, path: file, version: "", modifiedMs, bytes: 0 };
  const failure = await HOSTS[host].head(row).then(() => undefined, errorCode);
  return failure === "not-found" && fs.existsSync(file) ? Date.now() : undefined;
}

/** Decides whether a transcript that was gone by `time` was deleted by its host's clean-up, or earlier than that. */
async function classifyDeletion({ workspace, live }: Pass, source: Source, header: CopyHeader, time: number) {
  const { days, maxCount } = await findCleanupRule(workspace, source, header);
  // Raising the period later must not make an old clean-up look like a deliberate deletion.
  const period = Math.min(days, header.cleanupDays ?? Infinity) * DAY;
  if (time >= Math.max(source.modifiedMs, header.modifiedMs) + period) return "due";
  if (maxCount === Infinity) return "early";
  const dir = path.dirname(header.path);
  const siblings = [...live.values()].filter((one) => path.dirname(one.path) === dir);
  const newer = siblings.filter(({ modifiedMs }) => modifiedMs >= header.modifiedMs);
  // The session that was starting when the clean-up ran counts too, and it may have left no file.
  return newer.length + 1 >= maxCount ? "due" : "early";
}

/** Records each source's deletion state in the archive and the cache. Undefined means that its transcript is back. */
export async function recordDeletions(pass: Pass, sources: Source[], state: (key: string) => Source["gone"]) {
  if (sources.length === 0) return;
  const write = async (): Promise<void> => {
    for (const { copy, key } of sources) {
      const file = copy && copyPath(pass.workspace, copy);
      const gone = state(key) ?? null;
      if (file) await tryOrReport(pass, () => (readHeader(file).gone ?? null) !== gone && appendToCopy(file, { gone }));
    }
  };
  if (pass.canWrite) await tryOrReport(pass, () => withArchiveLock(pass, write));
  // The copy is read again, because the cache may contain turns that were never archived.
  pass.index.update(sources, ({ key }) => ({ gone: state(key), version: "" }));
}

/** After a host has moved a transcript, gives its copy to the source at the new path. Returns whether it did. */
async function transferCopy(pass: Pass, { copy = "" }: Source, target: Source): Promise<boolean> {
  const { index, workspace } = pass;
  const [from, to] = [copyPath(workspace, copy), copyPath(workspace, copyName(target))];
  const { path: file, top } = index.details(target);
  const move = (): boolean => {
    if (fs.existsSync(to)) return false;
    appendToCopy(from, { key: target.key, path: file, top, gone: null });
    tryWrite(to, () => renameFile(from, to));
    index.update([target], () => ({ copy: copyName(target), version: "" }));
    return true;
  };
  return pass.canWrite && !target.copy && (await tryOrReport(pass, () => withArchiveLock(pass, move))) === true;
}

/** A fork leaves out the turns that it shares with its origin, so it must be read again once the origin is gone. */
function rereadForks({ index, live }: Pass, gone: Source[]): void {
  const ids = new Set(gone.map(({ session }) => session));
  const forks = index.docs().filter(({ key, origins }) => origins?.some((id) => ids.has(id)) && live.has(key));
  if (forks.length === 0) return;
  index.write(() => {
    for (const fork of index.findAll(forks.map(({ key }) => key)))
      index.save({ ...fork, version: "" }, { ...index.details(fork), cursor: undefined });
  });
}

export async function handleMissingTranscripts(pass: Pass, missing: Source[]): Promise<void> {
  const { index, workspace, live } = pass;
  const sessions = groupBy(index.docs(), ({ session }) => session);
  const isMain = (source: Source): boolean => !index.details(source)?.subagent;
  const states = new Map<string, DeletionState>();
  const dropped: Source[] = [];
  for (const group of groupBySession(missing)) {
    if (states.size + dropped.length > 0 && isOutOfTime(pass)) break;
    const all = sessions.get(group[0].session) ?? [];
    const present = all.filter(({ key }) => live.has(key));
    // A host deletes subagents' transcripts with their parent's, whatever their age, so they share its state.
    let parentState = present.some(isMain) ? undefined : all.find((one) => one.gone && isMain(one))?.gone;
    for (const source of group.toSorted((a, b) => Number(isMain(b)) - Number(isMain(a)))) {
      const { copy } = source;
      const details = index.details(source);
      const time = details && (await findDeletionTime(pass, source, details));
      if (time === undefined) continue;
      const { name } = path.parse(source.key);
      const movedTo = present.find((one) => path.parse(one.key).name === name || (isMain(one) && isMain(source)));
      if (!copy || (movedTo && (await transferCopy(pass, source, movedTo)))) {
        dropped.push(source);
        continue;
      }
      const header = await tryOrReport(pass, () => readHeader(copyPath(workspace, copy)));
      const inherited = movedTo ? "due" : isMain(source) ? undefined : parentState;
      const gone = header?.gone ?? inherited ?? (header ? await classifyDeletion(pass, source, header, time) : "early");
      if (isMain(source) && !movedTo) parentState = gone;
      states.set(source.key, gone);
    }
  }
  const deleted = missing.filter(({ key }) => states.has(key));
  rereadForks(pass, [...dropped, ...deleted]);
  removeFromCache(pass, dropped);
  await recordDeletions(pass, deleted, (key) => states.get(key));
}
