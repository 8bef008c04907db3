// Lists past sessions and reads their turns. A source is the cache's record of one of a session's transcripts.
import type { HostName, Turn } from "../hosts/index.ts";
import { checkHostName } from "../hosts/names.ts";
import { CarryoverError } from "../system/errors.ts";
import { parseSince } from "../text/dates.ts";
import { findAgentVariable } from "../workspace/started-by-agent.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { describeSession, describeWithSummary, type Session } from "./describe-session.ts";
import type { Pass, PassOptions, Progress } from "./indexing/pass.ts";
import { listSelectedSources, withPass } from "./indexing/run.ts";
import type { SessionCache, SessionIndex } from "./session-cache.ts";
import { groupBySession, removeDuplicateTurns, type Source } from "./source.ts";
import type { SessionSummary } from "./summary/types.ts";

const MAX_TERMS_READ_WHOLE = 200_000;

export interface Conversation extends Session {
  turns: Turn[];
}

export interface SessionOptions {
  allProjects?: boolean;
  /** The root of a project to use instead of the current one. It need not exist any more. */
  project?: string;
  /** `7d`, a date, or a phrase such as "last month". */
  since?: string;
  host?: HostName;
  limit?: number;
  /** The result goes to a model, so vanished sessions are left out. It is implied if an agent started this process. */
  forAgent?: boolean;
  /** For `session`: the id of a turn. Of a very long session, only the turns near that one are returned. */
  around?: string;
  /** Called while transcripts are being indexed. */
  onProgress?: (progress: Progress) => void;
  /** Called with a message for each thing that was left out. */
  onProblem?: (message: string) => void;
}

/** If a session's main transcript vanished, its subagents' remaining transcripts are left out too. */
function removeVanished({ index }: Pass, sources: Source[]): Source[] {
  const vanished = sources.filter(({ gone }) => gone === "early");
  const ids = new Set(vanished.flatMap((source) => (index.details(source).subagent ? [] : source.session)));
  return sources.filter(({ gone, session }) => gone !== "early" && !ids.has(session));
}

/** Runs `use` on the sources that the options select, once they are up to date. */
export function withSources<T, Index extends SessionIndex>(
  caches: SessionCache<Index>,
  workspace: Workspace,
  options: SessionOptions & Pick<PassOptions, "session" | "deadline" | "modifiedSince">,
  use: (sources: Source[], pass: Pass, index: Index) => T,
): Promise<T> {
  const { allProjects, session, project = allProjects ? undefined : workspace.root, host, onProgress } = options;
  const since = options.since === undefined ? 0 : parseSince(options.since);
  if (host !== undefined) checkHostName(host);
  const { deadline, modifiedSince } = options;
  const passOptions = { project, session, onProgress, deadline, modifiedSince, skipIfUnchanged: !deadline };
  return withPass(caches, workspace, passOptions, (pass, index) => {
    // A recent session is included whole, with the subagents that ended earlier.
    const recent = since > 0 && new Set(index.docs().flatMap(({ last, session }) => (last >= since ? session : [])));
    const matchesFilters = (source: Source): boolean =>
      source.passages > 0 && (!recent || recent.has(source.session)) && (!host || source.host === host);
    const forAgent = options.forAgent || findAgentVariable(workspace.env);
    const result = index.read(() => {
      const sources = listSelectedSources(pass);
      return use((forAgent ? removeVanished(pass, sources) : sources).filter(matchesFilters), pass, index);
    });
    for (const problem of pass.problems) options.onProblem?.(problem);
    return result;
  });
}

export function groupNewestFirst(sources: Source[], limit?: number): Source[][] {
  return groupBySession(sources.toSorted((a, b) => b.last - a.last || (a.key < b.key ? -1 : 1))).slice(0, limit);
}

/** Interleaves the turns of a session and its subagents by time, and keeps the order within each source. */
export function readTurns({ index }: Pass, sources: Source[], userOnly = false, maxChars = 0): Turn[] {
  const timed = sources.flatMap((source) => {
    let time = 0;
    return index.passages(source, { prominent: userOnly, maxChars }).map((turn) => {
      time = Math.max(time, Date.parse(turn.at) || 0);
      return { turn, time };
    });
  });
  return removeDuplicateTurns(timed.sort((a, b) => a.time - b.time).map(({ turn }) => turn));
}

function readTurnsAround(pass: Pass, sources: Source[], uuid: string | undefined): Turn[] {
  const terms = sources.reduce((sum, { length }) => sum + length, 0);
  if (!uuid || terms <= MAX_TERMS_READ_WHOLE) return readTurns(pass, sources);
  return sources.map((source) => pass.index.passagesAround(source, uuid)).find(([turn]) => turn) ?? [];
}

export const listSessions = (caches: SessionCache, workspace: Workspace, options: SessionOptions): Promise<Session[]> =>
  withSources(caches, workspace, options, (sources, pass) =>
    groupNewestFirst(sources, options.limit).map((group) => describeSession(pass, group)),
  );

/** Lists sessions with only the user's turns. */
export const listPrompts = (caches: SessionCache, workspace: Workspace, options: SessionOptions) =>
  withSources(caches, workspace, options, (sources, pass) =>
    groupNewestFirst(sources, options.limit).map((group) => ({
      ...describeSession(pass, group),
      turns: readTurns(pass, group, true),
    })),
  );

/** Finds a session's sources by its id or by a prefix of it. */
export function findSession(pass: Pass, sources: Source[], id: string): Source[] {
  const exact = sources.filter(({ session }) => session === id);
  const matching = exact.length > 0 ? exact : sources.filter(({ session }) => id && session.startsWith(id));
  const [group, ...others] = groupBySession(matching);
  if (!group) {
    const hint = pass.problems[0] ?? "Run `carryover sessions` to list the sessions.";
    throw new CarryoverError("not-found", `There is no session "${id}".`, {
      hint,
      plain: { message: "There is no such session.", hint: pass.problems[0] ?? "It may have been deleted." },
    });
  }
  if (others.length > 0) {
    throw new CarryoverError("bad-input", `${others.length + 1} sessions have an id that starts with "${id}".`, {
      hint: "Give more of the id.",
      plain: { message: "This address fits more than one session.", hint: "Choose one from the list." },
    });
  }
  return group;
}

export const readSession = (
  caches: SessionCache,
  workspace: Workspace,
  id: string,
  options: SessionOptions,
): Promise<Conversation & SessionSummary> =>
  withSources(caches, workspace, { ...options, session: id }, (sources, pass) => {
    const group = findSession(pass, sources, id);
    return { ...describeWithSummary(pass, group), turns: readTurnsAround(pass, group, options.around) };
  });
