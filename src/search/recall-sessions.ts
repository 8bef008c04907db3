// Finds the past sessions worth pointing to on a prompt. The search index may be older than the transcripts.
import { errorCode } from "../system/errors.ts";
import { readRecords, resolveSessionProject } from "../transcripts/records.ts";
import type { Source } from "../transcripts/source.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Caches, SessionTextIndex } from "./caches.ts";
import type { RecalledSession } from "./describe-recalled.ts";
import { matchSessions, parseSubject } from "./match-sessions.ts";
import type { Query } from "./query.ts";

export interface RecallSessionsOptions {
  /** The id of the running session. It is left out, with its subagents, its forks and what it was forked from. */
  running?: string;
  /** Do not index new turns first, and return nothing if the search index is locked. The prompt hook sets this. */
  skipIndexing?: boolean;
}

/** The running session's model already knows what these sessions hold, or the part that they share with it. */
function findRelatives(sources: Source[], running: string | undefined): Set<string> {
  const ids = new Set(running ? [running] : []);
  if (!running) return ids;
  // A subagent may have an id of its own, which only its transcript's name shows.
  const endings = [`#${running}`, `${running}.jsonl`, `${running}.json`];
  const own =
    sources.find(({ session }) => session === running) ??
    sources.find(({ key }) => endings.some((end) => key.endsWith(end)));
  if (own) ids.add(own.session);
  const families = sources.filter(({ origins }) => origins).map(({ session, origins = [] }) => [session, ...origins]);
  for (let size = 0; size < ids.size; ) {
    size = ids.size;
    for (const family of families) if (family.some((id) => ids.has(id))) for (const id of family) ids.add(id);
  }
  return ids;
}

/** Purges and relinks are read from their own file, because they may be newer than the search index. */
function listCandidates(index: SessionTextIndex, workspace: Workspace, running: string | undefined): Source[] {
  const records = readRecords(workspace);
  const { root } = workspace;
  const sources =
    Object.keys(records.moved).length > 0
      ? index.docs().filter((source) => resolveSessionProject(records, source) === root)
      : index.docs(root);
  const excluded = new Set([...records.purged, ...findRelatives(sources, running)]);
  return sources.filter(({ passages, gone, session }) => passages > 0 && gone !== "early" && !excluded.has(session));
}

async function findSessions(index: SessionTextIndex, workspace: Workspace, query: Query, running?: string) {
  const match = () => matchSessions(index, listCandidates(index, workspace, running), query);
  const { hits, terms } = index.read(match);
  return hits.length > 0
    ? (await import("./describe-recalled.ts")).describeRecalled(index, workspace, hits, terms)
    : [];
}

export async function recallSessions(
  caches: Caches,
  workspace: Workspace,
  prompt: string,
  { running, skipIndexing }: RecallSessionsOptions = {},
): Promise<RecalledSession[]> {
  const query = parseSubject(prompt);
  if (!query) return [];
  const find = (index: SessionTextIndex) => findSessions(index, workspace, query, running);
  if (!skipIndexing) {
    const { withPass } = await import("../transcripts/indexing/run.ts");
    return withPass(caches, workspace, { project: workspace.root, skipIfUnchanged: true }, (_, index) => find(index));
  }
  return caches.sessionsToRead.use(find, { wait: "never", onDisk: true }).catch((error) => {
    if (errorCode(error) === "busy" || errorCode(error) === "unwritable") return [];
    throw error;
  });
}
