// Brings the sessions' cache and the archive up to date. A step's code loads only when it has work to do.

import fs from "node:fs";
import path from "node:path";
import { HOSTS, type HostName, type Transcript } from "../hosts/index.ts";
import { listFolder } from "../system/files.ts";
import { HOUR } from "../system/words.ts";
import { RECORDS } from "../transcripts/records.ts";
import { archiveDir, copyPath, isExpired, retentionOf } from "../transcripts/retention.ts";
import type { SessionCache, SessionIndex } from "../transcripts/session-cache.ts";
import { readData } from "../workspace/data.ts";
import { type Workspace, workspaceAt } from "../workspace/workspace.ts";
import { attemptOn, isLate, isWritable, orReport, type Pass, type PassOptions, projectOf } from "./pass.ts";
import type { Source } from "./source.ts";

const ROUNDS = 8;

function startPass(index: SessionIndex, workspace: Workspace, options: PassOptions): Pass {
  const { project, session = "" } = options;
  const records = readData(workspace, RECORDS);
  const retention = retentionOf(workspace);
  const canWrite = isWritable(workspace.dataDir);
  const live = new Map<string, Transcript>();
  const purged = new Set(records.purged);
  // `isWanted` runs several times for every source, and looking up an id costs more than all the rest of it.
  const hasMoved = Object.keys(records.moved).length > 0;
  const isWanted: Pass["isWanted"] = (source) =>
    (project === undefined || (hasMoved ? projectOf(records, source) : source.scope) === project) &&
    (!session || source.session.startsWith(session)) &&
    (purged.size === 0 || !purged.has(source.session));

  const memoryOn = new Map<string, boolean>();
  function isMemoryOn(dir: string): boolean {
    if (!memoryOn.has(dir)) memoryOn.set(dir, workspaceAt(workspace, dir).autoMemory.enabled);
    return memoryOn.get(dir) === true;
  }
  // A project with auto memory off is not archived. If the project is unknown, the user's settings decide.
  const archives: Pass["archives"] = (source) =>
    retention.on &&
    canWrite &&
    !isExpired(retention, (live.get(source.key) ?? source).modifiedMs) &&
    isMemoryOn(projectOf(records, source) || workspace.home) &&
    isMemoryOn(index.details(source)?.cwd || workspace.home);

  const failures = { problems: [], unarchived: new Set<string>(), partlyListed: new Set<HostName>() };
  return { ...options, ...failures, index, workspace, records, retention, canWrite, live, isWanted, archives };
}

async function followArchive(pass: Pass): Promise<void> {
  const { index, workspace } = pass;
  const dir = archiveDir(workspace);
  // Before the folder is listed, or a copy that another process writes in between would seem lost.
  const sources = index.docs();
  const entries = await orReport(pass, () => listFolder(dir));
  if (!entries) return;
  const names = new Set(entries.map(({ name }) => name));
  const lost = sources.filter(({ copy }) => copy && !names.delete(copy));
  if (lost.length > 0) (await import("./archiving.ts")).forgetCopies(pass, lost);
  if (pass.checksCopies) {
    const { stampOf } = await import("../transcripts/archive-files.ts");
    const changed = index.docs().filter(({ copy, stamp }) => copy && stamp && stampOf(path.join(dir, copy)) !== stamp);
    index.amend(changed, () => ({ version: "" }));
  }
  const unseen = [...names].filter((name) => name.endsWith(".jsonl"));
  if (unseen.length > 0) await (await import("./discover.ts")).discoverCopies(pass, unseen);
  for (const name of names) {
    // What a killed process left half written.
    const stats = name.endsWith(".tmp") && fs.statSync(path.join(dir, name), { throwIfNoEntry: false });
    if (stats && stats.mtimeMs < Date.now() - HOUR && isWritable(dir)) fs.rmSync(path.join(dir, name), { force: true });
  }
}

/** The one asked for, then the newest. */
function inOrder<T extends Transcript | Source>(items: T[], { first }: Pass): T[] {
  const isFirst = ({ key }: T): number => Number(first !== undefined && key.includes(first));
  return items.sort((a, b) => isFirst(b) - isFirst(a) || b.modifiedMs - a.modifiedMs);
}

async function followTranscripts(pass: Pass): Promise<void> {
  const { index, workspace, live, isWanted } = pass;
  const known = new Map<string, Source>();
  index.docs().forEach((source) => void known.set(source.key, source));
  const skip = (key: string): boolean => {
    const source = known.get(key);
    return source !== undefined && source.scope !== "" && !isWanted(source);
  };
  const unseen: Transcript[] = [];
  for (const host of Object.values(HOSTS)) {
    const onProblem = ({ message }: Error): void => {
      pass.problems.push(message);
      pass.partlyListed.add(host.name);
    };
    for (const transcript of host.list(workspace, { skip, onProblem })) {
      const source = known.get(transcript.key);
      // Under the source's own string, each later look-up is a comparison of pointers.
      live.set(source?.key ?? transcript.key, transcript);
      if (!source || (!source.scope && source.tried !== attemptOn(transcript))) unseen.push(transcript);
    }
  }
  if (unseen.length > 0) await (await import("./discover.ts")).discoverTranscripts(pass, inOrder(unseen, pass));
  const missing = index.docs().filter((source) => !source.gone && !live.has(source.key) && isWanted(source));
  if (missing.length > 0 && !pass.unfinished) await (await import("./vanished.ts")).settleMissing(pass, missing);
  const returned = index.docs().filter((source) => source.gone && live.has(source.key));
  if (returned.length > 0)
    await (await import("./vanished.ts")).markGone(pass, new Map(returned.map((source) => [source, undefined])));
}

async function applyLimits(pass: Pass): Promise<void> {
  const { index, retention, isWanted } = pass;
  if (retention.limits.length === 0 || !pass.canWrite || pass.keepsExpired) return;
  const old = index.docs().filter((one) => one.copy && isWanted(one) && isExpired(retention, one.modifiedMs));
  if (old.length === 0) return;
  const { copiesOf, deleteCopies, expiredOf, forgetCopies } = await import("./archiving.ts");
  const expired = await expiredOf(pass, retention, old);
  await deleteCopies(pass, copiesOf(expired));
  forgetCopies(pass, expired);
}

async function readAndArchive(pass: Pass): Promise<void> {
  const { index, live, isWanted, unarchived } = pass;
  const isBehind = (source: Source): boolean => {
    const version = live.get(source.key)?.version;
    if (version === undefined) return !!source.copy && !(source.version && source.copied) && isWanted(source);
    if (version !== source.version) return isWanted(source);
    return !source.copied && isWanted(source) && !unarchived.has(source.key) && pass.archives(source);
  };
  for (let round = 1; round <= ROUNDS && (round === 1 || !isLate(pass)); round++) {
    const behind = index.docs().filter(isBehind);
    if (behind.length === 0) return;
    const { ingest } = await import("./ingest.ts");
    if (await ingest(pass, inOrder(behind, pass), isBehind)) return;
  }
  pass.unfinished = true;
}

/** Old secrets must go from every project's copies, whichever project the pass is for. */
async function maskOldCopies(pass: Pass): Promise<void> {
  const { index, workspace } = pass;
  const masked: Source[] = [];
  for (const source of pass.canWrite ? index.docs().filter(({ hasOldMasks }) => hasOldMasks) : []) {
    if (isLate(pass)) break;
    const { maskAgain } = await import("../transcripts/archive-masking.ts");
    if (await orReport(pass, () => maskAgain(pass, copyPath(workspace, source.copy ?? "")))) masked.push(source);
  }
  index.amend(masked, () => ({ hasOldMasks: undefined }));
}

async function runPass(pass: Pass): Promise<Pass> {
  await followArchive(pass);
  await followTranscripts(pass);
  if (pass.headsOnly) return pass;
  await applyLimits(pass);
  await readAndArchive(pass);
  await maskOldCopies(pass);
  return pass;
}

function runPassIfChanged(caches: SessionCache, pass: Pass): Promise<Pass> {
  const { index, workspace } = pass;
  const roots = Object.values(HOSTS).flatMap((host) => [
    host.transcriptsDir(workspace),
    ...(host.otherTranscriptDirs?.(workspace) ?? []),
  ]);
  const question = JSON.stringify([pass.project, pass.session, pass.headsOnly, pass.records, pass.retention]);
  return caches.unlessQuiet(index, [...roots, archiveDir(workspace)], question, () => runPass(pass));
}

/** Runs a pass and then `use`, with no other work on the cache in between. With a deadline it waits for no lock. */
export function withPass<T, Index extends SessionIndex>(
  caches: SessionCache<Index>,
  workspace: Workspace,
  options: PassOptions,
  use: (pass: Pass, index: Index) => T | Promise<T>,
): Promise<T> {
  const work = async (index: Index): Promise<T> => {
    const pass = startPass(index, workspace, options);
    return use(await (options.skipIfUnchanged ? runPassIfChanged(caches, pass) : runPass(pass)), index);
  };
  return caches.sessions.use(work, { wait: options.deadline === undefined, onDisk: options.onDisk });
}

/** The sources that a pass was for, whose transcript or copy exists. Ask inside `index.read`. */
export const sourcesOf = ({ index, live, isWanted }: Pass): Source[] =>
  index.docs().filter((source) => (source.copy || live.has(source.key)) && isWanted(source));
