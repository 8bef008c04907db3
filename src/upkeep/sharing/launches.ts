// Several projects can share one slug. This finds out in which of them Claude Code was started, and when.
import path from "node:path";
import claudeCode from "../../hosts/claude-code/index.ts";
import { TranscriptCollector } from "../../hosts/listing.ts";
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
  for (const transcript of listing.found) {
    const head = await claudeCode.head(transcript).catch(() => undefined);
    const project = head?.cwd && path.isAbsolute(head.cwd) && findProject(head.cwd).root;
    if (!project || claudeProjectDir(workspace, project) !== dir) continue;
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
