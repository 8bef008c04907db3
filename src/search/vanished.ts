// What becomes of a source whose transcript is no longer listed. Its copy in the archive always stays. Whether the
// transcript went before its host was due to clean it up is judged once, and recorded in the copy.
import fs from "node:fs";
import path from "node:path";
import { writing } from "../changes/folder/failure.ts";
import { COMPRESSED } from "../hosts/host.ts";
import { HOSTS } from "../hosts/index.ts";
import { groupBy } from "../system/collections.ts";
import { orNothing } from "../system/errors.ts";
import { lstatOf } from "../system/files.ts";
import { ancestors } from "../system/paths.ts";
import { DAY } from "../system/words.ts";
import { appendToCopy, copyName, type Header, readHeader, withArchiveLock } from "../transcripts/archive-files.ts";
import { findCleanupRule } from "../transcripts/cleanup-period.ts";
import { copyPath } from "../transcripts/retention.ts";
import { removeFromCache } from "./archiving.ts";
import { isLate, orReport, type Pass } from "./pass.ts";
import { type Gone, groupBySession, type Source, type SourceDetails } from "./source.ts";

/**
 * A time by which the file was gone: the last change of the nearest folder that is left. Nothing if the file exists, or
 * if that cannot be known, as behind a link to a missing disk or in a closed folder.
 */
function absentSince(file: string): number | undefined {
  return orNothing(() => {
    const nearest = ancestors(file).find((at) => lstatOf(at));
    return nearest === file || !nearest ? undefined : Math.min(fs.statSync(nearest).mtimeMs, Date.now());
  });
}

function deletedBy({ workspace, partlyListed }: Pass, { key, host }: Source, details: SourceDetails) {
  const time = absentSince(details.path);
  if (time !== undefined) return absentSince(details.path + COMPRESSED) === undefined ? undefined : time;
  // A row of a database is gone if the database was read without it.
  const isRow = key !== details.path && details.top === HOSTS[host].transcriptsDir(workspace);
  return isRow && !partlyListed.has(host) ? Date.now() : undefined;
}

/** Decides whether a transcript that was gone by `time` was deleted by its host's clean-up, or earlier than that. */
async function judgeDeletion({ workspace, live }: Pass, source: Source, header: Header, time: number): Promise<Gone> {
  const { days, maxCount } = await findCleanupRule(workspace, source, header);
  // Raising the period later must not make an old clean-up look like a deliberate deletion.
  const period = Math.min(days, header.cleanupDays ?? Infinity) * DAY;
  if (time >= Math.max(source.modifiedMs, header.modifiedMs) + period) return "due";
  if (maxCount === Infinity) return "early";
  const dir = path.dirname(header.path);
  const newer = [...live.values()].filter(
    (one) => one.modifiedMs >= header.modifiedMs && path.dirname(one.path) === dir,
  );
  // The session that was starting when the clean-up ran counts too, and it may have left no file.
  return newer.length + 1 >= maxCount ? "due" : "early";
}

/** Records in the archive and the cache what has become of these sources' transcripts. */
export async function markGone(pass: Pass, marks: Map<Source, Gone | undefined>): Promise<void> {
  const { index, workspace } = pass;
  if (marks.size === 0) return;
  const write = async (): Promise<void> => {
    for (const [{ copy }, gone = null] of marks) {
      const file = copy && copyPath(workspace, copy);
      if (file) await orReport(pass, () => (readHeader(file).gone ?? null) !== gone && appendToCopy(file, { gone }));
    }
  };
  if (pass.canWrite) await orReport(pass, () => withArchiveLock(pass, write));
  const byKey = new Map([...marks].map(([{ key }, gone]) => [key, gone]));
  // The copy is read again, since the cache may hold turns that were never archived.
  index.amend([...marks.keys()], ({ key }) => ({ gone: byKey.get(key), version: "" }));
}

/** Gives the copy of a transcript that its host has moved to the source at the new place. Returns whether it did. */
async function handOver(pass: Pass, { copy = "" }: Source, target: Source): Promise<boolean> {
  const { index, workspace } = pass;
  const [from, to] = [copyPath(workspace, copy), copyPath(workspace, copyName(target))];
  const { path: file, top } = index.details(target);
  const move = (): boolean => {
    if (fs.existsSync(to)) return false;
    appendToCopy(from, { key: target.key, path: file, top, gone: null });
    writing(to, () => fs.renameSync(from, to));
    index.amend([target], () => ({ copy: copyName(target), version: "" }));
    return true;
  };
  return pass.canWrite && !target.copy && (await orReport(pass, () => withArchiveLock(pass, move))) === true;
}

/** A fork left out the turns that it shares with its origin. With the origin gone, it is read again from its start. */
function reopenForks({ index, live }: Pass, gone: Source[]): void {
  const ids = new Set(gone.map(({ session }) => session));
  const forks = index.docs().filter(({ key, origins }) => origins?.some((id) => ids.has(id)) && live.has(key));
  if (forks.length === 0) return;
  index.write(() => {
    for (const fork of index.findAll(forks.map(({ key }) => key)))
      index.save({ ...fork, version: "" }, { ...index.details(fork), cursor: undefined });
  });
}

/** `missing` are the sources whose transcripts were not listed. */
export async function settleMissing(pass: Pass, missing: Source[]): Promise<void> {
  const { index, workspace, live } = pass;
  const sessions = groupBy(index.docs(), ({ session }) => session);
  const isMain = (source: Source): boolean => !index.details(source)?.subagent;
  const marks = new Map<Source, Gone>();
  const dropped: Source[] = [];
  for (const own of groupBySession(missing)) {
    if (marks.size + dropped.length > 0 && isLate(pass)) break;
    const all = sessions.get(own[0].session) ?? [];
    const present = all.filter(({ key }) => live.has(key));
    // Subagents' files go with their parent's, whatever their own age.
    let ofParent = present.some(isMain) ? undefined : all.find((one) => one.gone && isMain(one))?.gone;
    for (const source of own.toSorted((a, b) => Number(isMain(b)) - Number(isMain(a)))) {
      const { copy } = source;
      const details = index.details(source);
      const time = details && deletedBy(pass, source, details);
      if (time === undefined) continue;
      const { name } = path.parse(source.key);
      const movedTo = present.find((one) => path.parse(one.key).name === name || (isMain(one) && isMain(source)));
      if (!copy || (movedTo && (await handOver(pass, source, movedTo)))) {
        dropped.push(source);
        continue;
      }
      const header = await orReport(pass, () => readHeader(copyPath(workspace, copy)));
      const inherited = movedTo ? "due" : isMain(source) ? undefined : ofParent;
      const gone = header?.gone ?? inherited ?? (header ? await judgeDeletion(pass, source, header, time) : "early");
      if (isMain(source) && !movedTo) ofParent = gone;
      marks.set(source, gone);
    }
  }
  reopenForks(pass, [...dropped, ...marks.keys()]);
  removeFromCache(pass, dropped);
  await markGone(pass, marks);
}
