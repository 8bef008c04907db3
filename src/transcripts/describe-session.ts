// Describes a session from its sources, which are the cache's records of its transcripts.
import { resumeArgv } from "../hosts/host.ts";
import { HOSTS, type HostName } from "../hosts/index.ts";
import { copyPath } from "./archive/settings.ts";
import type { Pass } from "./indexing/pass.ts";
import { resolveSessionProject } from "./records.ts";
import { pickTitle, type Source } from "./source.ts";
import { listResults, summariseState } from "./summary/summarise.ts";
import type { SessionSummary } from "./summary/types.ts";

export interface Session {
  sessionId: string;
  host: HostName;
  /** When it began. */
  at: string;
  lastActive: string;
  /** The host's own title, or else a plan's heading, or else the first prompt that says something. */
  title: string;
  /** The latest git branch that the host recorded, or else the branch of the session's last commit. */
  branch: string | null;
  /** The files that the agent or its subagents edited, with the latest edit first. Failed edits do not count. */
  files: string[];
  /** A script started it, and no person took part. */
  scripted?: true;
  /** Only transcripts of its subagents are left. */
  subagentOnly?: true;
  /** The path of its transcript or, if that is gone, of its copy in the archive. */
  path: string;
  /** Its project's root and the folder that it began in, if they are known. */
  project: string | null;
  cwd: string | null;
  /** Its existing transcripts, including its subagents'. One may be a database that contains many sessions. */
  transcripts: string[];
  archived: boolean;
  /** A transcript was deleted before its host's clean-up was due, and the user has not yet chosen to keep the copy. */
  vanished?: true;
  /** The command that resumes it when run in `cwd`, or null if its host no longer has it or has no such command. */
  resume: string | null;
}

/** Prefers the main transcript, and then one that still exists. */
export function describeWithCommits({ index, live, records, workspace }: Pass, sources: Source[]) {
  const all = sources.map((source) => ({ source, details: index.details(source), isLive: live.has(source.key) }));
  const priority = (one: (typeof all)[number]): number => (one.details.subagent ? 0 : 2) + Number(one.isLive);
  const { source, details, isLive } = all.reduce((best, one) => (priority(one) > priority(best) ? one : best));
  const transcript = live.get(source.key);
  const canResume = transcript && (HOSTS[source.host].canResume?.(transcript) ?? true);
  const { branch, firstBranch, scripted } = details.traits ?? {};
  const { files, commits } = listResults(index, sources);
  const session: Session = {
    sessionId: source.session,
    host: source.host,
    at: details.at,
    lastActive: new Date(Math.max(...sources.map(({ last }) => last))).toISOString(),
    title: pickTitle(details),
    branch: branch ?? commits.findLast((commit) => commit.branch)?.branch ?? firstBranch ?? null,
    files,
    ...(scripted && { scripted }),
    ...(details.subagent && { subagentOnly: true }),
    path: isLive ? details.path : copyPath(workspace, source.copy ?? ""),
    project: resolveSessionProject(records, source) || null,
    cwd: details.cwd,
    transcripts: all.flatMap((one) => (one.isLive ? [one.details.path] : [])),
    archived: sources.some(({ copy }) => copy),
    ...(sources.some(({ gone }) => gone === "early") && { vanished: true }),
    resume: canResume ? resumeArgv(HOSTS[source.host], source.session).join(" ") : null,
  };
  return { session, commits, main: source };
}

export const describeSession = (pass: Pass, sources: Source[]): Session => describeWithCommits(pass, sources).session;

export function describeWithSummary(pass: Pass, sources: Source[]): Session & SessionSummary {
  const { session, commits, main } = describeWithCommits(pass, sources);
  return { ...session, commits, ...summariseState(pass.index, main, sources, session.files) };
}
