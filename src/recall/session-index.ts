// Brings the sessions' cache and the archive up to date. A step's code loads only when it has work to do.

import fs from "node:fs";
import path from "node:path";
import { HOSTS, type Transcript } from "../hosts/index.ts";
import { listFolder } from "../system/files.ts";
import { HOUR } from "../system/words.ts";
import { readData } from "../workspace/data.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Caches } from "./caches.ts";
import { attemptOn, isWritable, orReport, type Pass, type PassOptions, projectOf } from "./pass.ts";
import { RECORDS } from "./records.ts";
import { archiveDir, isExpired, retentionOf } from "./retention.ts";
import type { SessionIndex, Source } from "./source.ts";

const ROUNDS = 8;

export function startPass(index: SessionIndex, workspace: Workspace, options: PassOptions): Pass {
  const records = readData(workspace, RECORDS);
  const purged = new Set(records.purged);
  const { project, session = "" } = options;
  // It is asked several times of every source, and looking up an id costs more than all the rest.
  const hasMoved = Object.keys(records.moved).length > 0;
  const isWanted: Pass["isWanted"] = (source) =>
    (project === undefined || (hasMoved ? projectOf(records, source) : source.scope) === project) &&
    (!session || source.session.startsWith(session)) &&
    (purged.size === 0 || !purged.has(source.session));
  return {
    ...options,
    index,
    workspace,
    records,
    retention: retentionOf(workspace),
    live: new Map(),
    isWanted,
    problems: [],
    partlyListed: new Set(),
  };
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
  if (lost.length > 0) await (await import("./archiving.ts")).expire(pass, lost);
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
  const missing = index.docs().filter((source) => !source.outlived && !live.has(source.key) && isWanted(source));
  if (missing.length > 0 && !pass.unfinished) await (await import("./vanished.ts")).settleMissing(pass, missing);
}

async function readAndArchive(pass: Pass): Promise<void> {
  const { index, workspace, live, isWanted, retention } = pass;
  const isBehind = (source: Source): boolean => {
    const version = live.get(source.key)?.version;
    return (version === undefined ? !source.version && !!source.copy : version !== source.version) && isWanted(source);
  };
  for (let round = 0; round < ROUNDS; round++) {
    const behind = index.docs().filter(isBehind);
    if (behind.length === 0 || (await (await import("./ingest.ts")).ingest(pass, inOrder(behind, pass)))) break;
  }

  if (!retention.on && retention.limits.length === 0) return;
  const isOver = (source: Source): boolean =>
    isExpired(retention, source.modifiedMs, () => index.details(source)?.configDir);
  const over = index.docs().filter((source) => source.copy && isWanted(source) && isOver(source));
  const isDue = (source: Source): boolean =>
    !source.copied && source.passages > 0 && source.version !== "" && isWanted(source) && !isOver(source);
  const due = retention.on ? index.docs().filter((source) => isDue(source) && live.has(source.key)) : [];
  if (over.length + due.length === 0 || !isWritable(workspace.dataDir)) return;
  const { archive, expire } = await import("./archiving.ts");
  if (over.length > 0) await expire(pass, over);
  await archive(pass, inOrder(due, pass));
}

export async function runPass(pass: Pass): Promise<Pass> {
  await followArchive(pass);
  await followTranscripts(pass);
  if (!pass.headsOnly) await readAndArchive(pass);
  return pass;
}

/** Runs a pass, unless nothing can have changed since the last one. */
export function refreshSessions(caches: Caches, index: SessionIndex, workspace: Workspace, options: PassOptions) {
  const pass = startPass(index, workspace, options);
  const roots = Object.values(HOSTS).map((host) => host.transcriptsDir(workspace));
  roots.push(path.join(HOSTS.codex.configDir(workspace), "archived_sessions"), archiveDir(workspace));
  const question = JSON.stringify([options.project, options.session, options.headsOnly, pass.records, pass.retention]);
  return caches.unlessQuiet(index, roots, question, () => runPass(pass));
}

/** The sources that a pass was for, whose transcript or copy exists. Ask inside `index.read`. */
export const sourcesOf = ({ index, live, isWanted }: Pass): Source[] =>
  index.docs().filter((source) => (source.copy || live.has(source.key)) && isWanted(source));
