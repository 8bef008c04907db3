// Past sessions, as lists and as conversations.
import { HOSTS, type HostName, type Turn } from "../hosts/index.ts";
import { checkHostName } from "../hosts/names.ts";
import { CarryoverError } from "../system/errors.ts";
import { parseSince } from "../text/dates.ts";
import { copyPath } from "../transcripts/retention.ts";
import type { SessionCache, SessionIndex } from "../transcripts/session-cache.ts";
import { agentMark } from "../workspace/agent-mark.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Pass, type PassOptions, type Progress, projectOf } from "./pass.ts";
import { sourcesOf, withPass } from "./session-index.ts";
import { groupBySession, type Source, withoutCopies } from "./source.ts";

export interface Session {
  sessionId: string;
  host: HostName;
  /** When it began. */
  at: string;
  lastActive: string;
  title: string;
  /** Its transcript or, where that is gone, its copy in the archive. */
  path: string;
  /** Its project's root and the folder that it began in, if they are known. */
  project: string | null;
  cwd: string | null;
  /** The transcripts that exist, its subagents' too. With OpenCode, the database that holds many sessions. */
  transcripts: string[];
  archived: boolean;
  /** A transcript went before its host was due to clean it up, and the user has not yet chosen to keep the copy. */
  vanished?: true;
  /** What to type in `cwd` to go on with it. Null once its host no longer has it. */
  resume: string | null;
}

export interface Conversation extends Session {
  turns: Turn[];
}

export interface SessionOptions {
  allProjects?: boolean;
  /** The root of another project than this one. It need not exist any more. */
  project?: string;
  /** `7d`, a date, or a phrase such as "last month". */
  since?: string;
  host?: HostName;
  limit?: number;
  /** The result goes to a model, so vanished sessions are left out. An agent's mark in the environment implies it. */
  forAgent?: boolean;
  /** Called while transcripts are being indexed. */
  onProgress?: (progress: Progress) => void;
  /** Hears of each thing that was left out, and why. */
  onProblem?: (message: string) => void;
}

/** A session whose own transcript vanished goes whole, with any transcripts of its subagents that are left. */
function withoutVanished({ index }: Pass, sources: Source[]): Source[] {
  const vanished = sources.filter(({ gone }) => gone === "early");
  const ids = new Set(vanished.flatMap((source) => (index.details(source).subagent ? [] : source.session)));
  return sources.filter(({ gone, session }) => gone !== "early" && !ids.has(session));
}

/** Runs `use` on the sources that the options select, once they are up to date. */
export function withSources<T, Index extends SessionIndex>(
  caches: SessionCache<Index>,
  workspace: Workspace,
  options: SessionOptions & Pick<PassOptions, "session">,
  use: (sources: Source[], pass: Pass, index: Index) => T,
): Promise<T> {
  const { allProjects, session, project = allProjects ? undefined : workspace.root, host, onProgress } = options;
  const since = options.since === undefined ? 0 : parseSince(options.since);
  if (host !== undefined) checkHostName(host);
  return withPass(caches, workspace, { project, session, onProgress, skipIfUnchanged: true }, (pass, index) => {
    const isAsked = (source: Source): boolean =>
      source.passages > 0 && source.last >= since && (!host || source.host === host);
    const forAgent = options.forAgent || agentMark(workspace.env);
    const allowed = (): Source[] => (forAgent ? withoutVanished(pass, sourcesOf(pass)) : sourcesOf(pass));
    const result = index.read(() => use(allowed().filter(isAsked), pass, index));
    for (const problem of pass.problems) options.onProblem?.(problem);
    return result;
  });
}

/** `sources` are those of one session. */
export function describeSession({ index, live, records, workspace }: Pass, sources: Source[]): Session {
  const all = sources.map((source) => ({ source, details: index.details(source), isLive: live.has(source.key) }));
  const standing = (one: (typeof all)[number]): number => (one.details.subagent ? 0 : 2) + Number(one.isLive);
  const { source, details, isLive } = all.reduce((best, one) => (standing(one) > standing(best) ? one : best));
  return {
    sessionId: source.session,
    host: source.host,
    at: details.at,
    lastActive: new Date(Math.max(...sources.map(({ last }) => last))).toISOString(),
    title: details.titles?.at(-1) ?? details.opening ?? "",
    path: isLive ? details.path : copyPath(workspace, source.copy ?? ""),
    project: projectOf(records, source) || null,
    cwd: details.cwd,
    transcripts: all.flatMap((one) => (one.isLive ? [one.details.path] : [])),
    archived: sources.some(({ copy }) => copy),
    ...(sources.some(({ gone }) => gone === "early") && { vanished: true }),
    resume: isLive ? HOSTS[source.host].resumeCommand(source.session) : null,
  };
}

function newestFirst(sources: Source[], limit?: number): Source[][] {
  return groupBySession(sources.toSorted((a, b) => b.last - a.last || (a.key < b.key ? -1 : 1))).slice(0, limit);
}

/** Each source keeps its own order, and a subagent's turns fall between its parent's by their times. */
function turnsOf({ index }: Pass, sources: Source[], prominent = false): Turn[] {
  const timed = sources.flatMap((source) => {
    let time = 0;
    return index.passages(source, { prominent }).map((turn) => {
      time = Math.max(time, Date.parse(turn.at) || 0);
      return { turn, time };
    });
  });
  return withoutCopies(timed.sort((a, b) => a.time - b.time).map(({ turn }) => turn));
}

export const listSessions = (caches: SessionCache, workspace: Workspace, options: SessionOptions): Promise<Session[]> =>
  withSources(caches, workspace, options, (sources, pass) =>
    newestFirst(sources, options.limit).map((group) => describeSession(pass, group)),
  );

export const listPrompts = (
  caches: SessionCache,
  workspace: Workspace,
  options: SessionOptions,
): Promise<Conversation[]> =>
  withSources(caches, workspace, options, (sources, pass) =>
    newestFirst(sources, options.limit).map((group) => ({
      ...describeSession(pass, group),
      turns: turnsOf(pass, group, true),
    })),
  );

export function readSession(caches: SessionCache, workspace: Workspace, id: string, options: SessionOptions) {
  return withSources(caches, workspace, { ...options, session: id }, (sources, pass): Conversation => {
    const exact = sources.filter(({ session }) => session === id);
    const [group, ...others] = id ? groupBySession(exact.length > 0 ? exact : sources) : [];
    if (!group) {
      const why = pass.problems[0] ?? "`carryover sessions` lists them.";
      throw new CarryoverError("not-found", `There is no session "${id}".`, { hint: why });
    }
    if (others.length > 0) {
      throw new CarryoverError("bad-input", `${others.length + 1} sessions have an id that starts with "${id}".`, {
        hint: "Give more of the id.",
      });
    }
    return { ...describeSession(pass, group), turns: turnsOf(pass, group) };
  });
}
