// The indexing pass brings the session cache and the archive up to date with the hosts' transcripts. `runPass` lists
// its steps. It runs before every search, so each step imports its code only when it has work to do.
// A source is the cache's record of one transcript, and a copy is that transcript's file in the archive.
// `index.docs()` lists the sources, and a source's `scope` is its project. To ingest a source is to read its new turns
// into the cache and, if it is archived, into its copy.
import fs from "node:fs";
import path from "node:path";
import { HOSTS, type HostName, type Transcript } from "../../hosts/index.ts";
import { listFolder } from "../../system/files.ts";
import { HOUR } from "../../system/format.ts";
import { type Workspace, workspaceAt } from "../../workspace/workspace.ts";
import { archiveDir, copyPath, isExpired, readRetention } from "../archive/settings.ts";
import { readRecords, resolveSessionProject } from "../records.ts";
import type { SessionCache, SessionIndex } from "../session-cache.ts";
import type { Source } from "../source.ts";
import {
  isOutOfTime,
  isWritable,
  type Pass,
  type PassOptions,
  type Progress,
  projectLookupKey,
  tryOrReport,
} from "./pass.ts";

/** How many times to try ingesting, if another process keeps writing the same sources first. */
const MAX_ROUNDS = 8;

function startPass(index: SessionIndex, workspace: Workspace, options: PassOptions): Pass {
  const { session = "" } = options;
  const records = readRecords(workspace);
  const project = options.project && records.spell(options.project);
  const retention = readRetention(workspace);
  const canWrite = isWritable(workspace.dataDir);
  const live = new Map<string, Transcript>();
  const purged = new Set(records.purged);
  // `isSelected` runs several times for every source, and looking up an id costs more than all the rest of it.
  const hasMoved = Object.keys(records.moved).length > 0;
  const isSelected: Pass["isSelected"] = (source) =>
    (project === undefined ||
      (hasMoved ? resolveSessionProject(records, source) : records.spell(source.scope)) === project) &&
    (!session || source.session.startsWith(session)) &&
    (purged.size === 0 || !purged.has(source.session));

  const memoryOn = new Map<string, boolean>();
  function isMemoryOn(dir: string): boolean {
    if (!memoryOn.has(dir)) memoryOn.set(dir, workspaceAt(workspace, dir).autoMemory.enabled);
    return memoryOn.get(dir) === true;
  }
  // A project with auto memory off is not archived. If the project is unknown, the user's settings decide.
  const shouldArchive: Pass["shouldArchive"] = (source) =>
    retention.on &&
    canWrite &&
    !isExpired(retention, (live.get(source.key) ?? source).modifiedMs) &&
    isMemoryOn(resolveSessionProject(records, source) || workspace.home) &&
    isMemoryOn(index.details(source)?.cwd || workspace.home);

  const failures = { problems: [], archiveFailures: new Set<string>(), partlyListedHosts: new Set<HostName>() };
  return { ...options, ...failures, index, workspace, records, retention, canWrite, live, isSelected, shouldArchive };
}

/** Makes the cache's list of copies match the files in the archive. */
async function scanArchive(pass: Pass): Promise<void> {
  const { index, workspace } = pass;
  const dir = archiveDir(workspace);
  // Read the sources before the folder. Otherwise a copy that another process writes in between would seem lost.
  const sources = index.docs();
  const entries = await tryOrReport(pass, () => listFolder(dir));
  if (!entries) return;
  const names = new Set(entries.map(({ name }) => name));
  const lost = sources.filter(({ copy }) => copy && !names.delete(copy));
  if (lost.length > 0) (await import("../archive/delete.ts")).removeCopiesFromCache(pass, lost);
  if (pass.verifyCopies) {
    const { readFileStamp } = await import("../archive/files.ts");
    const changed = index
      .docs()
      .filter(({ copy, stamp }) => copy && stamp && readFileStamp(path.join(dir, copy)) !== stamp);
    // An empty version marks a source as not fully read, so that it is ingested again.
    index.update(changed, () => ({ version: "" }));
  }
  const unseen = [...names].filter((name) => name.endsWith(".jsonl"));
  if (unseen.length > 0 && !pass.modifiedSince) await (await import("./discover.ts")).discoverCopies(pass, unseen);
  for (const name of names) {
    // A killed process can leave a temporary file behind.
    const stats = name.endsWith(".tmp") && fs.statSync(path.join(dir, name), { throwIfNoEntry: false });
    if (stats && stats.mtimeMs < Date.now() - HOUR && isWritable(dir)) fs.rmSync(path.join(dir, name), { force: true });
  }
}

/** Puts the item that `first` names at the front, and sorts the rest from newest to oldest. */
function sortByPriority<T extends Transcript | Source>(items: T[], { first }: Pass): T[] {
  const isFirst = ({ key }: T): number => Number(first !== undefined && key.includes(first));
  return items.sort((a, b) => isFirst(b) - isFirst(a) || b.modifiedMs - a.modifiedMs);
}

/** Lists the hosts' transcripts, and handles those that are new, have gone or have come back. */
async function scanTranscripts(pass: Pass): Promise<void> {
  const { index, workspace, live, isSelected } = pass;
  const known = new Map<string, Source>();
  index.docs().forEach((source) => void known.set(source.key, source));
  const skip = (key: string): boolean => {
    const source = known.get(key);
    return source !== undefined && source.scope !== "" && !isSelected(source);
  };
  const unseen: Transcript[] = [];
  for (const host of Object.values(HOSTS)) {
    const onProblem = ({ message }: Error): void => {
      pass.problems.push(message);
      pass.partlyListedHosts.add(host.name);
    };
    for (const transcript of host.list(workspace, { skip, onProblem })) {
      const source = known.get(transcript.key);
      // Reusing the source's own string as the key lets later lookups compare pointers instead of text.
      live.set(source?.key ?? transcript.key, transcript);
      if (source && (source.scope || source.tried === projectLookupKey(transcript))) continue;
      if (transcript.modifiedMs < (pass.modifiedSince ?? -Infinity)) pass.unfinished = true;
      else unseen.push(transcript);
    }
  }
  if (unseen.length > 0) await (await import("./discover.ts")).discoverTranscripts(pass, sortByPriority(unseen, pass));
  const missing = index.docs().filter((source) => !source.gone && !live.has(source.key) && isSelected(source));
  const returned = index.docs().filter((source) => source.gone && live.has(source.key));
  if (missing.length + returned.length === 0) return;
  const { handleMissingTranscripts, recordDeletions } = await import("./missing-transcripts.ts");
  if (!pass.unfinished) await handleMissingTranscripts(pass, missing);
  await recordDeletions(pass, returned, () => undefined);
}

async function deleteExpiredCopies(pass: Pass): Promise<void> {
  const { index, retention, isSelected } = pass;
  if (retention.limits.length === 0 || !pass.canWrite || pass.keepExpired) return;
  const old = index.docs().filter((one) => one.copy && isSelected(one) && isExpired(retention, one.modifiedMs));
  if (old.length === 0) return;
  const { deleteCopies, findExpiredSources, removeCopiesFromCache } = await import("../archive/delete.ts");
  const expired = await findExpiredSources(pass, retention, old);
  await deleteCopies(
    pass,
    expired.flatMap(({ copy }) => copy ?? []),
  );
  removeCopiesFromCache(pass, expired);
}

export async function ingestOutdatedSources(pass: Pass): Promise<void> {
  const { index, live, isSelected, archiveFailures } = pass;
  const isOutdated = (source: Source): boolean => {
    if (pass.modifiedSince && (live.get(source.key) ?? source).modifiedMs < pass.modifiedSince) return false;
    const { version, isSlowToResume } = live.get(source.key) ?? {};
    if (isSlowToResume && pass.deadline !== undefined) return false;
    // Without a transcript, a source is outdated only while the cache does not match its copy.
    if (version === undefined) return !!source.copy && !(source.version && source.copied) && isSelected(source);
    if (version !== source.version) return isSelected(source);
    return !source.copied && isSelected(source) && !archiveFailures.has(source.key) && pass.shouldArchive(source);
  };
  for (let round = 1; round <= MAX_ROUNDS && (round === 1 || !isOutOfTime(pass)); round++) {
    const outdated = index.docs().filter(isOutdated);
    if (outdated.length === 0) return;
    const { ingest } = await import("./ingest.ts");
    if (await ingest(pass, sortByPriority(outdated, pass), isOutdated)) return;
  }
  pass.unfinished = true;
}

/** This covers every project, so that a secret does not stay in the archive of one that is never searched. */
async function remaskOldCopies(pass: Pass): Promise<void> {
  const { index, workspace } = pass;
  const masked: Source[] = [];
  for (const source of pass.canWrite ? index.docs().filter(({ hasOldMasks }) => hasOldMasks) : []) {
    if (isOutOfTime(pass)) break;
    const { remaskCopy } = await import("../archive/remask.ts");
    if (await tryOrReport(pass, () => remaskCopy(pass, copyPath(workspace, source.copy ?? "")))) masked.push(source);
  }
  index.update(masked, () => ({ hasOldMasks: undefined }));
}

async function runPass(pass: Pass): Promise<Pass> {
  await scanArchive(pass);
  await scanTranscripts(pass);
  const isInDoubt = pass.index.docs().some(({ remote }) => remote);
  // Transcripts of other projects were not listed, so those that have just joined this one must be listed now.
  if (isInDoubt && (await import("./removed-worktrees.ts")).adoptRemovedWorktrees(pass)) await scanTranscripts(pass);
  if (pass.discoverOnly) return pass;
  await deleteExpiredCopies(pass);
  await ingestOutdatedSources(pass);
  await remaskOldCopies(pass);
  return pass;
}

function runPassIfChanged(caches: SessionCache, pass: Pass): Promise<Pass> {
  const { index, workspace } = pass;
  const roots = Object.values(HOSTS).flatMap((host) => [
    host.transcriptsDir(workspace),
    ...(host.otherTranscriptDirs?.(workspace) ?? []),
  ]);
  const scanKey = JSON.stringify([pass.project, pass.session, pass.discoverOnly, pass.records, pass.retention]);
  return caches.rescanIfChanged(index, [...roots, archiveDir(workspace)], scanKey, () => runPass(pass));
}

/** Runs a pass and then `use`, with no other work on the cache in between. With a deadline it waits for no lock. */
export function withPass<T, Index extends SessionIndex>(
  caches: SessionCache<Index>,
  workspace: Workspace,
  options: PassOptions,
  use: (pass: Pass, index: Index) => T | Promise<T>,
): Promise<T> {
  function onProgress(progress: Progress): void {
    options.onProgress?.(progress);
    caches.onCacheProgress?.({ task: "index-sessions", ...progress });
  }
  const work = async (index: Index): Promise<T> => {
    const pass = startPass(index, workspace, { ...options, onProgress });
    return use(await (options.skipIfUnchanged ? runPassIfChanged(caches, pass) : runPass(pass)), index);
  };
  return caches.sessions.use(work, { wait: options.deadline === undefined, onDisk: options.onDisk });
}

/** Lists the sources that the pass selected and that still have a transcript or a copy. */
export const listSelectedSources = ({ index, live, isSelected }: Pass): Source[] =>
  index.docs().filter((source) => (source.copy || live.has(source.key)) && isSelected(source));
