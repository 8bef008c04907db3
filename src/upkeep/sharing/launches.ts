// Several projects can share one slug. This finds out in which of them Claude Code was started, and when.

import path from "node:path";
import { fingerprint } from "../../changes/fingerprint.ts";
import claudeCode from "../../hosts/claude-code/index.ts";
import { TranscriptCollector } from "../../hosts/listing.ts";
import type { SessionHead, Transcript } from "../../hosts/transcript.ts";
import { FactCache, MIN_TO_CACHE } from "../../notes/facts/cache.ts";
import { cachedByText } from "../../system/collections.ts";
import { claudeProjectDir } from "../../workspace/auto-memory.ts";
import { findProject } from "../../workspace/project.ts";
import { readClaudeProjectState } from "../../workspace/trust.ts";
import { readOnce, type Workspace } from "../../workspace/workspace.ts";

export interface Launches {
  /** The project of each session, by its id. */
  sessions: Map<string, string>;
  /** For each project, when its first and last known sessions began. */
  periods: Map<string, { first: number; last: number }>;
}

/** If other projects have the same slug, this also reads subfolders' sessions and Claude Code's list of projects. */
export const findLaunches = (workspace: Workspace, root: string, sameSlug: string[]): Promise<Launches> =>
  readOnce(workspace, `launches ${claudeProjectDir(workspace, root)}`, () => readLaunches(workspace, root, sameSlug));

type Head = Pick<SessionHead, "sessionId" | "cwd" | "at">;

async function readHeads({ dataDir }: Workspace, dir: string, transcripts: Transcript[]): Promise<Head[]> {
  const facts = transcripts.length >= MIN_TO_CACHE ? new FactCache(dataDir, "sessions", dir) : undefined;
  if (facts) facts.keys = transcripts.map(({ key, version }) => fingerprint(`${key}\0${version}`));
  const heads: Head[] = [];
  for (const [i, transcript] of transcripts.entries()) {
    const isCached = facts?.has(i, "head");
    const fresh = isCached ? undefined : await claudeCode.head(transcript).catch(() => undefined);
    const head = fresh && { sessionId: fresh.sessionId, cwd: fresh.cwd, at: fresh.at };
    if (isCached || head) heads.push((facts ? facts.get(i, "head", () => head) : head) as Head);
  }
  facts?.save();
  return heads;
}

async function readLaunches(workspace: Workspace, root: string, sameSlug: string[]): Promise<Launches> {
  const dir = claudeProjectDir(workspace, root);
  // An unreadable transcript only means less evidence, so it is not reported.
  const listing = new TranscriptCollector("claude-code", { onProblem() {} });
  const below =
    sameSlug.length > 0 ? listing.entries(path.dirname(dir)).filter((one) => one.startsWith(`${dir}-`)) : [];
  for (const file of [dir, ...below].flatMap((folder) => listing.entries(folder))) {
    if (file.endsWith(".jsonl")) listing.add(file);
  }

  const launches: Launches = { sessions: new Map(), periods: new Map() };
  const findRoot = cachedByText((cwd) => {
    const { root: project } = findProject(cwd);
    return claudeProjectDir(workspace, project) === dir ? project : "";
  });
  for (const head of await readHeads(workspace, dir, listing.found)) {
    const project = head.cwd && path.isAbsolute(head.cwd) && findRoot(head.cwd);
    if (!project) continue;
    const at = Date.parse(head.at);
    const { first, last } = launches.periods.get(project) ?? { first: at, last: at };
    launches.sessions.set(head.sessionId, project);
    launches.periods.set(project, { first: Math.min(first, at), last: Math.max(last, at) });
  }

  for (const project of sameSlug.length > 0 ? [root, ...sameSlug] : []) {
    if (!launches.periods.has(project) && readClaudeProjectState(workspace, project))
      launches.periods.set(project, { first: 0, last: 0 });
  }
  return launches;
}
