// What an agent gets of a session: its brief, a line that names it, or a reminder after compaction.
import fs from "node:fs";
import type { HostName } from "../../hosts/names.ts";
import { CarryoverError, errorCode } from "../../system/errors.ts";
import { findProject } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Session } from "../describe-session.ts";
import { describeSession } from "../describe-session.ts";
import type { SessionCache } from "../session-cache.ts";
import { findSession, type SessionOptions, withSources } from "../sessions.ts";
import type { Source } from "../source.ts";
import { type Checkout, formatBrief, formatReminder } from "./brief.ts";
import { readGitStatus } from "./git-status.ts";
import { type Asker, findAsker, findLatest } from "./latest.ts";
import { findCompanionFiles } from "./related-files.ts";
import { joinWork, readWork, type Work } from "./work.ts";

const MAX_CHAIN = 20;
/** A session that reads the latest brief within this many messages is taken to continue that work. */
const OPENING_PROMPTS = 3;
/** A compaction takes the host far longer than this. */
const REMINDER_BUDGET_MS = 2000;

export interface Handoff extends Pick<Session, "title" | "project" | "cwd" | "resume"> {
  sessionId: string;
  host: HostName;
  /** The brief. */
  text: string;
}

export interface HandoffOptions extends Pick<SessionOptions, "allProjects" | "onProgress" | "onProblem"> {
  /** The id of the session that is asking, which is never the latest. By default the environment tells. */
  running?: string;
}

/** Reads the work of the session with exactly this id, if there is one. */
const findWork = (caches: SessionCache, workspace: Workspace, options: SessionOptions & { session: string }) =>
  withSources(caches, workspace, options, (sources, pass) => {
    const group = sources.filter(({ session }) => session === options.session);
    return group[0] && readWork(pass, group);
  });

/** Adds the sessions that `work` continues. The chain ends at one that is gone, or hidden from agents. */
async function addEarlierWork(caches: SessionCache, workspace: Workspace, work: Work): Promise<Work> {
  const { continues: session, earlier, sessionId, project } = work;
  if (!session || [sessionId, ...earlier].includes(session) || earlier.length >= MAX_CHAIN) return work;
  const options = { session, project: project ?? undefined, forAgent: true };
  const before = await findWork(caches, workspace, options);
  return before ? addEarlierWork(caches, workspace, joinWork(before, work)) : work;
}

async function inspectCheckout({ cwd }: Work, workspace: Workspace): Promise<Checkout> {
  const { maskSecrets } = await import("../../secrets/index.ts");
  const { checkout, inGit } = findProject(cwd ?? workspace.cwd);
  const dir = await maskSecrets(checkout);
  // A worktree that was removed may have been inside another checkout, whose changes are not the session's.
  if (cwd && !fs.existsSync(cwd)) return { dir: await maskSecrets(cwd), remark: "it no longer exists" };
  const lines = inGit && readGitStatus(checkout, workspace.env);
  return {
    dir,
    remark: checkout === workspace.checkout ? undefined : "this brief was asked for from another folder",
    status: lines ? (await maskSecrets(lines.join("\n"))).split("\n") : inGit ? null : undefined,
  };
}

/** An agent that was given no brief at its start leaves no trace of this in its turns, so the cache keeps it. */
async function recordContinued(caches: SessionCache, asking: Source[], continues: string): Promise<void> {
  await caches.sessions
    .use((index) => index.update(asking, () => ({ continues })), { onDisk: true })
    .catch((error) => {
      if (errorCode(error) !== "busy" && errorCode(error) !== "unwritable") throw error;
    });
}

/** Returns the options that select the project of a session, or only the session if its project is unknown. */
async function locate(
  caches: SessionCache,
  workspace: Workspace,
  id: string,
  onProgress: SessionOptions["onProgress"],
) {
  if (id === "latest") return { allProjects: true };
  const options = { session: id, allProjects: true, forAgent: true, onProgress };
  const { project } = await withSources(caches, workspace, options, (sources, pass) =>
    describeSession(pass, findSession(pass, sources, id)),
  );
  return project ? { project } : options;
}

export async function handOff(
  caches: SessionCache,
  workspace: Workspace,
  id: string,
  { allProjects, onProgress, onProblem }: HandoffOptions,
  asker: Asker,
): Promise<Handoff> {
  const isLatest = id === "latest";
  const options = {
    onProgress,
    onProblem,
    forAgent: true,
    ...(allProjects && (await locate(caches, workspace, id, onProgress))),
  };
  const { found, followers } = await withSources(caches, workspace, options, (sources, pass) => {
    const asking = findAsker(sources, asker);
    const latest = isLatest || asking[0] ? findLatest(pass, sources, asking) : undefined;
    const group = isLatest ? latest : findSession(pass, sources, id);
    if (!group) {
      const hint = pass.problems[0] ?? "`carryover sessions --all-projects` lists those of other projects.";
      throw new CarryoverError("not-found", "This project has no earlier session to continue.", {
        hint,
        plain: { hint: pass.problems[0] },
      });
    }
    const isOpening = (source: Source): boolean =>
      !source.continues &&
      pass.index.passages(source, { prominent: true, limit: OPENING_PROMPTS + 1 }).length <= OPENING_PROMPTS;
    const isFollowed = group[0]?.session === latest?.[0]?.session && asking.every(isOpening);
    const work = readWork(pass, group);
    return {
      found: { ...work, companionFiles: findCompanionFiles(pass, sources, work) },
      followers: isFollowed ? asking : [],
    };
  });
  const { sessionId, host, project, cwd, resume } = found;
  if (followers[0]) await recordContinued(caches, followers, sessionId);
  const work = await addEarlierWork(caches, workspace, found);
  const text = formatBrief(work, await inspectCheckout(work, workspace));
  return { sessionId, host, title: work.title, project, cwd, resume, text };
}

/** Returns the user's own words and the open tasks of the running session, or "" if it has none. */
export async function remind(caches: SessionCache, workspace: Workspace, session: string): Promise<string> {
  const options = { session, allProjects: true, forAgent: true, deadline: performance.now() + REMINDER_BUDGET_MS };
  const work = await findWork(caches, workspace, options);
  return work ? formatReminder(await addEarlierWork(caches, workspace, work)) : "";
}
